// Features, the processors that have them, and the predicates and hardware modes that test them.

// One switch. Users turn it on by `name`, as in "+mul", which also turns on all that it implies.
// `fieldName` and `value` matter to LLVM's C++ alone.
class SubtargetFeature<string name, string fieldName, string value, string description,
                       list<SubtargetFeature> implies = []> {
  string Name = name;
  string FieldName = fieldName;
  string Value = value;
  string Desc = description;
  list<SubtargetFeature> Implies = implies;
}

// tdgen does no scheduling. These only fill the second argument of a processor.
class ProcessorItineraries;
class SchedMachineModel;
def NoItineraries : ProcessorItineraries;
def NoSchedModel : SchedMachineModel;

// A named set of features: `def : ProcessorModel<"tiny", NoSchedModel, [FeatureMul]>;`
// Those in `tuning` say what is fast on it, and are turned on with the others.
class Processor<string name, ProcessorItineraries itineraries, list<SubtargetFeature> features,
                list<SubtargetFeature> tuning = []> {
  string Name = name;
  ProcessorItineraries ProcItin = itineraries;
  list<SubtargetFeature> Features = features;
  list<SubtargetFeature> TuneFeatures = tuning;
}

class ProcessorModel<string name, SchedMachineModel model, list<SubtargetFeature> features,
                     list<SubtargetFeature> tuning = []>
    : Processor<name, NoItineraries, features, tuning> {
  SchedMachineModel SchedModel = model;
}

// A condition on an instruction or a pattern. With text in `condition`, which is never run, it is
// a hook named after the def. Add AssemblerPredicate to declare it, and it needs no hook:
//
//   def HasMul : Predicate<"">, AssemblerPredicate<(all_of FeatureMul, (not FeatureTiny))>;
class Predicate<string condition> {
  string CondString = condition;
  bit AssemblerMatcherPredicate = false;
  dag AssemblerCondDag;
  string PredicateName = "";
}

// Conditions nest. The third operator, `not`, is defined with the selection nodes.
def all_of;
def any_of;

// `description` is what a message calls the condition.
class AssemblerPredicate<dag condition, string description = ""> {
  bit AssemblerMatcherPredicate = true;
  dag AssemblerCondDag = condition;
  string PredicateName = description;
}

// `def MUL : ..., Requires<[HasMul]>;`
class Requires<list<Predicate> predicates> {
  list<Predicate> Predicates = predicates;
}

// A hardware mode holds where all its predicates do. Types, register sizes and encodings can vary by
// mode, so that one definition serves a 32-bit and a 64-bit machine.
class HwMode<list<Predicate> predicates> {
  list<Predicate> Predicates = predicates;
}

// The mode that holds where no other does.
def DefaultMode : HwMode<[]>;

// One of `Objects` for each of `Modes`.
class HwModeSelect<list<HwMode> modes, int count> {
  list<HwMode> Modes = modes;
  assert !eq(!size(modes), count), "give one value for each hardware mode";
}

// A type that varies by mode: `def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;`
class ValueTypeByHwMode<list<HwMode> modes, list<ValueType> types>
    : HwModeSelect<modes, !size(types)>, ValueType<0> {
  list<ValueType> Objects = types;
}
