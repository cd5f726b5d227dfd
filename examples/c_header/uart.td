// The memory-mapped registers of a made-up serial port with two channels.

class BitField<string name, int low, int width = 1> {
  string Name = name;
  int Low = low;
  bits<32> Mask = !shl(!sub(!shl(1, width), 1), low);
  assert !le(!add(low, width), 32), name # " does not fit in a register";
}

class DeviceRegister<int offset, string summary, list<BitField> fields> {
  bits<8> Offset = offset;
  string Summary = summary;
  list<BitField> Fields = fields;
  // Left unset where the register has no value after a reset.
  bits<32> Reset;
}

multiclass Channel<int base> {
  def _DATA : DeviceRegister<base, "The next byte in or out", [BitField<"BYTE", 0, 8>]>;

  let Reset = 0x2 in
  def _STATUS : DeviceRegister<!add(base, 4), "What the channel is doing",
                               [BitField<"RECEIVED", 0>, BitField<"IDLE", 1>]>;

  let Reset = 0x680000 in
  def _CONTROL : DeviceRegister<!add(base, 8), "Speed, and parity as in \"8N1\"",
                                [BitField<"ENABLE", 0>, BitField<"PARITY", 1, 2>, BitField<"DIVISOR", 16, 16>]>;
}

foreach i = 0...1 in
  defm CH#i : Channel<!mul(i, 0x10)>;
