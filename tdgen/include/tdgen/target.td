// The prelude: everything that describing an instruction set needs.
//
//   include "tdgen/target.td"
//
// Classes and fields have LLVM's names, so what you know of one holds for the other.

#ifndef TDGEN_TARGET_TD
#define TDGEN_TARGET_TD

include "tdgen/types.td"
include "tdgen/features.td"
include "tdgen/registers.td"
include "tdgen/operands.td"
include "tdgen/instructions.td"
include "tdgen/assembly.td"
include "tdgen/assembly_aliases.td"
include "tdgen/tables.td"
include "tdgen/selection.td"

// Choices that hold for all instructions.
class InstrInfo {
  // Set this where the manual calls the most significant bit "bit 0": each `Inst` is then mirrored.
  bit isLittleEndianEncoding = false;
  // Whether mayLoad, mayStore and hasSideEffects may be left unset on an instruction with no pattern.
  bit guessInstructionProperties = true;
}

// Optional. Define one to change what InstrInfo says.
class Target {
  InstrInfo InstructionSet;
}

#endif
