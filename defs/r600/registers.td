// A register has four channels, and an instruction reads and writes one channel at a time.

defvar channels = ["X", "Y", "Z", "W"];
defvar temporaries = 124;  // The four above these do not outlive a clause.

foreach channel = 0...3 in
  def sub#channel : SubRegIndex<32, !mul(channel, 32)>;

// An instruction has separate fields for the number and the channel, which it cuts out of HWEncoding.
foreach number = !range(temporaries) in {
  foreach channel = 0...3 in {
    defvar letter = channels[channel];
    def T#number#_#letter : Register<"T" # number # "." # letter> {
      let HWEncoding{8...0} = number;
      let HWEncoding{10...9} = channel;
    }
  }

  def T#number#_XYZW : Register<"T" # number # ".XYZW"> {
    let SubRegs = !foreach(channel, channels, !cast<Register>("T" # number # "_" # channel));
    let SubRegIndices = [sub0, sub1, sub2, sub3];
  }
}

defvar last_temporary = !sub(temporaries, 1);

def Channel : RegisterClass<"R600", [f32, i32, i1], 32,
                            (interleave (sequence "T%u_X", 0, last_temporary), (sequence "T%u_Y", 0, last_temporary),
                                        (sequence "T%u_Z", 0, last_temporary), (sequence "T%u_W", 0, last_temporary))>;
def FourChannels : RegisterClass<"R600", [v4f32, v4i32], 128, (sequence "T%u_XYZW", 0, last_temporary)>;
