// Everything that selection patterns are written with. target.td includes this file, after `Predicate` and `ops`.

#ifndef TDGEN_SELECTION_TD
#define TDGEN_SELECTION_TD

include "tdgen/types.td"
include "tdgen/selection/profiles.td"
include "tdgen/selection/nodes.td"
include "tdgen/selection/patterns.td"
include "tdgen/selection/memory.td"
include "tdgen/selection/intrinsics.td"

#endif
