// Tables of your own facts, with functions that search them. This file can be included by itself.

#ifndef TDGEN_TABLES_TD
#define TDGEN_TABLES_TD

// An enum with a member for each def of FilterClass.
class GenericEnum {
  string FilterClass;
  // The field that holds a member's name. Unset, it is the def's name.
  string NameField;
  // The field that holds its value. Unset, members count from 0 in order of name.
  string ValueField;
}

// A table with a row for each def of FilterClass. A cell that holds a def becomes its name. To get a
// member of a GenericEnum in its place, add `string TypeOf_FIELD = "TheEnum";`.
class GenericTable {
  string FilterClass;
  // A `bit` field: defs where it is false are left out.
  string FilterClassField = ?;
  // The name of the rows' type.
  string CppTypeName = FilterClass;
  // The columns.
  list<string> Fields;
  // The columns to sort by, and the name of the function that finds a row by them.
  list<string> PrimaryKey;
  string PrimaryKeyName;
  // That function returns all the rows with the key, not the first.
  bit PrimaryKeyReturnRange = false;
}

// One more function that finds a row, named after the def. It ignores the case of strings.
class SearchIndex {
  GenericTable Table;
  list<string> Key;
}

// The older way to a table. `class Reg : SearchableTable` makes the table RegsList of all its fields, a
// function lookupRegByFIELD for each of SearchableFields, and the enum RegValues unless EnumNameField is unset.
class SearchableTable {
  list<string> SearchableFields;
  string EnumNameField = "Name";
  string EnumValueField;
}

// A function, named after the def, from an instruction to its relatives. Instructions of FilterClass
// that agree in RowFields are related. The one whose ColFields read KeyCol is the argument, and those
// whose ColFields read one of ValueCols are the results.
class InstrMapping {
  string FilterClass;
  list<string> RowFields = [];
  list<string> ColFields = [];
  list<string> KeyCol = [];
  list<list<string>> ValueCols = [];
}

#endif
