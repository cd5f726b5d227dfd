"""What other versions of LLVM read and LLVM 22 does not. The values follow from those versions' manuals."""

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.records import value_text


def test_append_and_prepend_apply_outermost_first(load):
    records = load("""
        def op;
        class C { list<int> l = [0]; string s = ?; dag d = (op 0); }
        multiclass M { let append l = [1] in def _x : C { let append l = [2]; let prepend s = "b"; } }
        let append l = [3], prepend s = "a" in let append l = [4], append d = (op 1) in defm X : M;
    """)
    assert [value_text(records["X_x"][field]) for field in "lsd"] == ["[0, 1, 2, 3, 4]", '"ab"', "(op 0, 1)"]


def test_append_sees_a_template_argument_that_is_unset(load):
    records = load("class C<list<int> x> { list<int> l = x; let append l = [1]; } def A : C<?>; def B : C<[0]>;")
    assert (records["A"]["l"], records["B"]["l"]) == ((1,), (0, 1))


def test_append_and_prepend_stay_usable_as_names(load):
    records = load("""
        class C { list<int> append = [1]; int prepend = 0; }
        let prepend = 2 in def X : C { let append append = [3]; }
    """)
    assert (records["X"]["append"], records["X"]["prepend"]) == ((1, 3), 2)


@pytest.mark.parametrize("bits", ["{3-2}", "{3...2}", "<3-2>"])
def test_an_outer_let_sets_a_bit_range(load, bits):
    assert load(f"class C {{ bits<4> x = 1; }} let x{bits} = 0b10 in def X : C;")["X"].get_int("x") == 0b1001


def test_sort_is_stable(load):
    records = load('class C<list<string> l> { list<string> s = !sort(x, l, !size(x)); }def X : C<["bb", "aa", "c"]>;')
    assert records["X"]["s"] == ("c", "bb", "aa")


def test_switch_takes_the_first_equal_case_or_the_default(load):
    records = load("""
        class C<string k> { int n = !switch(k, "a": 1, "b": 2, "a": 3, -1); }
        def A : C<"a">; def Z : C<"z">;
    """)
    assert (records["A"]["n"], records["Z"]["n"]) == (1, -1)
    assert load("def X { int n = !switch(1, 7); }")["X"]["n"] == 7


def test_cond_leaves_untaken_arms_alone(load):
    records = load("""
        defvar zero = 0;
        class C<int n> { int x = !cond(!eq(n, 0): 0, !div(1, n): 1, true: !div(8, n)); }
        def X : C<0> { int y = !cond(!eq(zero, 0): 5, true: !div(8, zero)); }
    """)
    assert (records["X"]["x"], records["X"]["y"]) == (0, 5)


def test_cond_still_fails_in_the_arm_that_it_takes(load):
    with pytest.raises(TdgenError, match="division by zero"):
        load("def X { int y = !cond(false: 5, true: !div(8, 0)); }")


def test_the_old_names_of_the_dag_operators(load):
    records = load("def a; def b; def X { dag d = !setop((a 1), !getop((b))); }")
    assert value_text(records["X"]["d"]) == "(b 1)"


def test_a_wrong_argument_for_a_parent_multiclass_fails_only_where_it_is_used(load):
    text = 'def r; multiclass P<dag d> { def _x { dag D = d; } } multiclass M : P<"s">;'
    assert list(load(text + "let D = (r) in defm X : M;")) == ["r", "X_x"]
    with pytest.raises(TdgenError, match='is dag, but "s" is string'):
        load(text + "defm X : M;")


def test_a_stray_paste_is_skipped(load):
    records = load("""
        class C;
        multiclass M<string b> { def NAME : C; def #NAME#_x { string s = "a" ## b; C c = !cast<C>(#NAME); } }
        defm X : M<"b">;
    """)
    assert (records["X_x"]["s"], records["X_x"]["c"].name) == ("ab", "X")


@pytest.mark.parametrize("use", ["multiclass M : P<b>; defm X : M;", "defm X : P<b>;"])
def test_a_record_of_another_class_for_a_multiclass_is_a_lint_warning(load, use):
    text = "class A; class B; def b : B; multiclass P<A a> { def _x { string s = !cast<string>(a); } }" + use
    assert (load(text)["X_x"]["s"], load(text).diagnostics) == ("b", ())
    assert [diagnostic.rule for diagnostic in load(text, lint=True).diagnostics] == ["argument-type"]


def test_a_record_of_another_class_never_gets_into_a_field(load):
    with pytest.raises(TdgenError, match=r"(?s)field 'f' is A, but gets b.*argument 'a' of 'P' is A, but b is B"):
        load("class A; class B; def b : B; multiclass P<A a> { def _x { A f = a; } } defm X : P<b>;")


def test_any_value_for_a_defm_may_go_into_a_dag_but_not_into_a_sum(load):
    text = "def op; multiclass P<int n> { def _x { dag d = (op n); %s } def _y; } defm X : P<op>;"
    assert value_text(load(text % "")["X_x"]["d"]) == "(op op)"
    for use in ("int f = n;", "int f = !add(n, 1);", "bits<2> f = n;", "list<int> f = [n];"):
        with pytest.raises(TdgenError, match="error: argument 'n' of 'P' is int, but op is a record of no class"):
            load(text % use)


def test_bits_of_another_width_for_a_defm_pass_if_the_number_fits(load):
    text = "multiclass P<bits<2> b> { def _x { bits<2> f = b; } }"
    assert load(text + "defm X : P<0b010>;")["X_x"].get_int("f") == 2
    with pytest.raises(TdgenError, match="argument 'b' of 'P' is bits<2>"):
        load(text + "defm X : P<0b110>;")


def test_a_record_may_be_named_true_unless_that_was_a_number_before(load):
    text = "class P; def true : P; def X { list<P> l = [true]; bit b = false; }"
    assert value_text(tuple(load(text)["X"].values)) == "[[true], 0]"
    assert [diagnostic.rule for diagnostic in load(text, lint=True).diagnostics] == ["old-syntax"]
    with pytest.raises(TdgenError, match="a record's name must be a string"):
        load("defvar yes = true; def true;")


def test_a_cast_to_the_wrong_class_passes_only_as_a_dags_operator(load):
    text = 'class Node; class Frag; def f : Frag; class C<string n> { dag d = %s; } def X : C<"f">;'
    assert value_text(load(text % "(!cast<Node>(n) 1)")["X"]["d"]) == "(f 1)"
    with pytest.raises(TdgenError, match="record 'f' is not of type Node"):
        load(text % "(f !cast<Node>(n))")
