// How the elements of a typed buffer are stored: `format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]`.

// The default is 8-bit UNORM, which is 1 in both schemes below.
def Format : Modifier<i32, "format", "format", 1>;

//===--- Before gfx10: a layout and a number type, side by side in the field ---===//

// `keyword` is an older way to give the part, by its number: `dfmt:4, nfmt:7`.
class FormatPart<string keyword, string name, int id, int shift, int mask, Predicate requires> {
  string Keyword = keyword;
  string Name = name;
  int Code = id;
  int Value = !shl(id, shift);
  int Mask = !shl(mask, shift);
  Predicate Requires = requires;
}

class DataFormat<int id> : FormatPart<"dfmt", NAME, id, 0, 0xf, Always>;
class NumberFormat<int id, Predicate requires = Always> : FormatPart<"nfmt", NAME, id, 4, 0x7, requires>;

defvar Layouts = ["INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10",
                  "8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"];

foreach id = !range(Layouts) in {
  defvar layout = Layouts[id];
  def BUF_DATA_FORMAT_#layout : DataFormat<id>;
}

def BUF_NUM_FORMAT_UNORM      : NumberFormat<0>;
def BUF_NUM_FORMAT_SNORM      : NumberFormat<1>;
def BUF_NUM_FORMAT_USCALED    : NumberFormat<2>;
def BUF_NUM_FORMAT_SSCALED    : NumberFormat<3>;
def BUF_NUM_FORMAT_UINT       : NumberFormat<4>;
def BUF_NUM_FORMAT_SINT       : NumberFormat<5>;
def BUF_NUM_FORMAT_SNORM_OGL  : NumberFormat<6, IsGfx6>;
def BUF_NUM_FORMAT_RESERVED_6 : NumberFormat<6, IsGfx8OrGfx9>;
def BUF_NUM_FORMAT_FLOAT      : NumberFormat<7>;

def FormatParts : GenericTable {
  let FilterClass = "FormatPart";
  let Fields = ["Keyword", "Name", "Code", "Value", "Mask", "Requires"];
}

//===--- gfx10: one number for each pair that makes sense ---===//

class UnifiedFormat<int value, DataFormat data, NumberFormat number> {
  string Name = NAME;
  int Value = value;
  bits<4> Data = data.Code;
  bits<3> Number = number.Code;
  // The same format as the older GPUs hold it.
  int Split = !or(data.Value, number.Value);
  Predicate Requires = HasUnifiedFormat;
}

// A layout with each of `numbers`, counting from `first`.
multiclass Unified<int first, string layout, list<string> numbers> {
  foreach index = !range(numbers) in
    def _#layout#_#numbers[index] : UnifiedFormat<!add(first, index), !cast<DataFormat>("BUF_DATA_FORMAT_" # layout),
                                                  !cast<NumberFormat>("BUF_NUM_FORMAT_" # numbers[index])>;
}

defvar FixedPoint = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT"];
defvar FixedOrFloat = !listconcat(FixedPoint, ["FLOAT"]);
defvar FullWidth = ["UINT", "SINT", "FLOAT"];

def BUF_FMT_INVALID : UnifiedFormat<0, BUF_DATA_FORMAT_INVALID, BUF_NUM_FORMAT_UNORM>;
defm BUF_FMT : Unified<1, "8", FixedPoint>;
defm BUF_FMT : Unified<7, "16", FixedOrFloat>;
defm BUF_FMT : Unified<14, "8_8", FixedPoint>;
defm BUF_FMT : Unified<20, "32", FullWidth>;
defm BUF_FMT : Unified<23, "16_16", FixedOrFloat>;
defm BUF_FMT : Unified<30, "10_11_11", FixedOrFloat>;
defm BUF_FMT : Unified<37, "11_11_10", FixedOrFloat>;
defm BUF_FMT : Unified<44, "10_10_10_2", FixedPoint>;
defm BUF_FMT : Unified<50, "2_10_10_10", FixedPoint>;
defm BUF_FMT : Unified<56, "8_8_8_8", FixedPoint>;
defm BUF_FMT : Unified<62, "32_32", FullWidth>;
defm BUF_FMT : Unified<65, "16_16_16_16", FixedOrFloat>;
defm BUF_FMT : Unified<72, "32_32_32", FullWidth>;
defm BUF_FMT : Unified<75, "32_32_32_32", FullWidth>;

def UnifiedFormats : GenericTable {
  let FilterClass = "UnifiedFormat";
  let Fields = ["Data", "Number", "Name", "Value", "Split", "Requires"];
  let PrimaryKey = ["Data", "Number"];
  let PrimaryKeyName = "unified_format";
}
