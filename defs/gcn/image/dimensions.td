// The shapes of images. gfx10 has the shape in the instruction, as `dim`. Older GPUs read it from the
// resource, and need only `da` to say that the address includes a slice.

// `coordinates` counts the slice, face and sample too. `axes` counts those that have a gradient.
class Dimension<int encoding, string text, int coordinates, int axes> {
  bits<3> Encoding = encoding;
  // `dim:` takes either.
  string Text = "SQ_RSRC_IMG_" # text;
  string ShortText = text;
  // Its part of an intrinsic's name.
  string Intrinsic = !tolower(!substr(NAME, !size("Dim")));
  int Coordinates = coordinates;
  // One for each axis along the screen's x, then as many along its y.
  int Gradients = !mul(axes, 2);
  bit DA = false;
  bit MSAA = false;
}

def Dim1D          : Dimension<0, "1D", 1, 1>;
def Dim2D          : Dimension<1, "2D", 2, 2>;
def Dim3D          : Dimension<2, "3D", 3, 3>;
def DimCube        : Dimension<3, "CUBE", 3, 2> { let DA = true; }
def Dim1DArray     : Dimension<4, "1D_ARRAY", 2, 1> { let DA = true; }
def Dim2DArray     : Dimension<5, "2D_ARRAY", 3, 2> { let DA = true; }
def Dim2DMSAA      : Dimension<6, "2D_MSAA", 3, 2> { let MSAA = true; }
def Dim2DArrayMSAA : Dimension<7, "2D_MSAA_ARRAY", 4, 2> { let DA = true; let MSAA = true; }

def ImageDimensions : GenericTable {
  let FilterClass = "Dimension";
  let Fields = ["Encoding", "Intrinsic", "Text", "ShortText", "Coordinates", "Gradients", "DA", "MSAA"];
  let PrimaryKey = ["Encoding"];
  let PrimaryKeyName = "image_dim";
}

def image_dim_by_intrinsic : SearchIndex {
  let Table = ImageDimensions;
  let Key = ["Intrinsic"];
}
