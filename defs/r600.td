// Evergreen, the VLIW generation before GCN: its interpolation, and a little arithmetic to go with it.

include "tdgen/target.td"
include "compiler/machine.td"
include "compiler/immediates.td"

def FeatureEvergreen : SubtargetFeature<"evergreen", "IsEvergreen", "true", "The Evergreen instruction set">;
def Redwood : ProcessorModel<"redwood", NoSchedModel, [FeatureEvergreen]>;

include "r600/registers.td"
include "r600/formats.td"
include "r600/arithmetic.td"
include "r600/interpolation.td"
