// AMD's GCN and RDNA shader cores, from gfx6 to gfx10: their memory instructions, and the little
// arithmetic that shaders need around them. The files are best read in this order.

include "tdgen/target.td"

// What instructions are made of.
include "gcn/processors.td"
include "gcn/syntax.td"
include "gcn/registers.td"
include "gcn/sources.td"
include "gcn/modifiers.td"
include "gcn/instruction.td"

// The instructions, from the plainest family to the most multiplied.
include "gcn/scalar.td"
include "gcn/vector.td"
include "gcn/scalar_memory.td"
include "gcn/swizzles.td"
include "gcn/ds.td"
include "gcn/accesses.td"
include "gcn/flat.td"
include "gcn/buffer_formats.td"
include "gcn/buffer.td"
include "gcn/image/dimensions.td"
include "gcn/image/properties.td"
include "gcn/image/operations.td"
include "gcn/image/variants.td"

// How the compiler chooses among them.
include "compiler/machine.td"
include "compiler/immediates.td"
include "gcn/intrinsics.td"
include "gcn/patterns/vocabulary.td"
include "gcn/patterns/arithmetic.td"
include "gcn/patterns/local.td"
include "gcn/patterns/scalar.td"
include "gcn/patterns/global.td"
include "gcn/patterns/buffers.td"
include "gcn/patterns/legacy.td"
include "gcn/patterns/passes.td"
