"""What the back end's tests share: an emulator, and random shaders that know their own results."""
