import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gdqn.errors import GdqnError
from gdqn.inspector import observation_file
from gdqn.inspector.observation_file import read_observations

NAMES = ["x", "ray.left", "speed"]
ROWS = [[0.5, -1.25, 3.0], [0.0, 1e-4, 2.0]]


def read(tmp_path, content, name="seen.csv", names=NAMES, **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_observations(path, names, **options)


def npy(values):
    content = io.BytesIO()
    np.save(content, values)
    return content.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1.25,3\n0,1e-4,2",
        "\ufeffx,ray.left,speed\r\n0.5,-1.25,3\r\n0,1.00E-04,2\r\n",
        "x,ray.left,speed\r0.5,-1.25,3\r0,1e-4,2\r",
        "x;ray.left;speed\n0,5;-1,25;3\n0;1,00E-04;2\n;;\n",
        "0,5;-1,25;3\n0;0,0001;2\n",
        "sep=;\n0.5;-1.25;3\n0;0.0001;2\n",
        '"0,5","-1,25",3\n0,"0,0001",2\n',
        "0,5\t-1,25\t3\n0\t0,0001\t2\n",
        "5.0e-01 -1.25e+00  3\n 0 1e-4 2\n",
        "# a comment, 2 of them\n0.5, \N{MINUS SIGN}1.25, 3\n0, 1e-4, 2\n",
        "Run of 3.5,2024,\n,,\n X ,RAY.LEFT,Speed\n0.5,-1.25,3\n\n0,1e-4,2\n,,\n",
        "speed,note,x,ray.left\n3,first,0.5,-1.25\n2,,0,1e-4\n",
        "a,b,c,,\n0.5,-1.25,3,,\n0,1e-4,2,,\n",
        ",0.5,-1.25,3\n,0,1e-4,2\n",
        ",0,1,2\n0,0.5,-1.25,3\n1,0,1e-4,2\n",
        "0,1,2\n0.5,-1.25,3\n0,1e-4,2\n",
        json.dumps(ROWS),
        "\ufeff" + json.dumps({"observations": ROWS, "greedy": [0, 1]}),
        json.dumps([{"obs": row} for row in ROWS]),
        "\n".join(json.dumps({"obs": row}) for row in ROWS),
        json.dumps([dict(zip(NAMES[::-1], row[::-1], strict=True)) for row in ROWS]),
    ],
)
def test_every_usual_spelling_gives_the_same_rows(tmp_path, text):
    np.testing.assert_array_equal(read(tmp_path, text), np.float32(ROWS))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.json", "[1, 2, 3]"), ("a.json", '{"obs": [1, 2, 3]}'), ("a.NPY", npy([1, 2, 3]))],
)
def test_a_flat_list_is_one_observation(tmp_path, name, content):
    assert read(tmp_path, content, name).tolist() == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "x,ray.left,speed\n1,2,3\n\n1,2\n", "row 4 has 2 values, and the model takes 3"),
        ("a.csv", "x,ray.left,speed\n1,2,3\n1,2,3,4\n", "row 3 has 4 values"),
        ("a.csv", "x,ray.left,speed,,\n1,2,3,,\n1,2,5,3,\n", "row 3 has 4 values"),
        ("a.csv", "1,2,3\n1,NaN,3\n", "row 2 has nan for 'ray.left'"),
        ("a.csv", "1,2,3\n1,,3\n", "row 2 has '' for 'ray.left'"),
        ("a.csv", "1,2,3\n1,2,#DIV/0!\n", "row 2 has '#DIV/0!' for 'speed'"),
        ("a.csv", "#N/A,#N/A,#N/A\n1,2,3\n", "row 1 has '#N/A'"),
        ("a.csv", "1,2,1e39\n", r"row 1 has 1e\+39"),
        ("a.csv", '1,2,"1,234"\n', "row 1 has '1,234'"),
        ("a.csv", "0.5;2;1,234\n", "row 1 has '1,234'"),
        ("a.csv", "0,5;2;3\n1;2;1.234,5\n", "row 2 has '1.234.5'"),
        ("a.json", "// seen\n[[1, 2, 3]]", "line 1 is not JSON"),
        ("a.csv", "x,ray.right,speed\n1,2,3\n", "row 1 has no 'ray.left'"),
        ("a.csv", "x,x,ray.left,speed\n1,1,2,3\n", "more than one 'x'"),
        ("a.csv", "x,ray.left,speed\n", "no observations"),
        ("a.csv", "", "no observations"),
        ("a.csv", "1,2,3".encode("utf-16"), "not UTF-8"),
        ("a.json", "[[1, 2, 3], [1, NaN, 3]]", "row 2 has NaN or null for 'ray.left'"),
        ("a.json", "[[1, 2, 3], [1, 2]]", "row 2 has 2 values"),
        ("a.json", "[[1, 2, 3],\n[1, 2", "line 2 is not JSON"),
        ("a.json", '{"observations": 3}', "holds no list"),
        ("a.npy", npy([[1, 2, 3], [1, 2, np.inf]]), "row 2 has inf for 'speed'"),
        ("a.npy", npy(np.zeros((3, 2))), "row 1 has 2 values"),
        ("a.npy", npy(np.array([{}], object)), "not a plain array"),
        ("a.npy", npy(np.zeros((9, 3)))[:-8], "not a plain array"),
        ("a.npy", b"", "not a plain array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named_with_its_row(tmp_path, name, content, message):
    with pytest.raises(GdqnError, match=message):
        read(tmp_path, content, name)


@pytest.mark.parametrize("state", ["16", "-1", "2.5"])
def test_a_state_must_be_in_the_table(tmp_path, state):
    assert read(tmp_path, "State\n0\n15\n", names=["state"], states=16).tolist() == [[0], [15]]
    with pytest.raises(GdqnError, match=f"row 2 has state {state}"):
        read(tmp_path, f"3\n{state}\n", names=["state"], states=16)


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(observation_file, "MAX_FILE_BYTES", 5)
    with pytest.raises(GdqnError, match="Split it"):
        read(tmp_path, "1,2,3\n")


@settings(max_examples=40)
@given(
    arrays(np.float32, (4, 3), elements=st.floats(-1e6, 1e6, width=32, allow_subnormal=False)),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ".")]),
)
def test_numbers_survive_a_csv_file_exactly(tmp_path_factory, values, marks):
    separator, point = marks
    lines = [separator.join(repr(x).replace(".", point) for x in row) for row in values.tolist()]
    np.testing.assert_array_equal(read(tmp_path_factory.getbasetemp(), "\n".join(lines)), values)


@pytest.mark.parametrize("names", [["x"], ["x", "y"]])
def test_a_header_of_pandas_is_no_observation_however_narrow(tmp_path, names):
    header, row = ",".join("01"[: len(names)]), ",".join(["2.5", "3.0"][: len(names)])
    assert read(tmp_path, f"{header}\n{row}\n", names=names).tolist() == [[2.5, 3][: len(names)]]


def test_a_row_that_may_be_such_a_header_is_not_guessed(tmp_path):
    with pytest.raises(GdqnError, match="row 1, 0,1, may be a header or an observation"):
        read(tmp_path, "0,1\n4,2\n", names=["x", "y"])
    assert read(tmp_path, "0,1\n", names=["x", "y"]).tolist() == [[0, 1]]
    assert read(tmp_path, "0\n1\n", names=["state"], states=3).tolist() == [[0], [1]]
