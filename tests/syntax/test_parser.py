import subprocess
import sys
from unittest.mock import Mock

from ply import yacc

from tdgen.syntax import grammar


def test_the_grammar_has_no_conflicts_or_unused_parts():
    log = Mock()
    yacc.yacc(module=grammar, write_tables=False, debug=True, debuglog=yacc.NullLogger(), errorlog=log)
    complaints = [call for call in log.mock_calls if "Generating" not in call.args[0]]
    assert complaints == []


def test_it_parses_without_docstrings():
    command = [sys.executable, "-OO", "-m", "tdgen", "--print-records"]
    result = subprocess.run(command, input="def X { int n = !add(1, 2); }", capture_output=True, text=True, check=True)
    assert "int n = 3;" in result.stdout
