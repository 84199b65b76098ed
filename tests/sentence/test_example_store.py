import numpy as np

from probing.sentence.example_store import ExampleStore, StoredExample, example_key

KEY = example_key("probes", ("Owls", "hunt"))


def test_an_example_comes_back_only_for_the_inputs_and_version_that_made_it(tmp_path):
    path = tmp_path / "owls.safetensors"
    turned = np.arange(6, dtype=np.float16).reshape(2, 3).T
    other = StoredExample(example_key("mice"), {"chances": {"b": 0.5, "a": 0.25}})
    ExampleStore(path, 1).write([StoredExample(KEY, {"root": 1}, {"a/b": turned}), other])
    store = ExampleStore(path, 1)
    found = store.find(KEY)
    assert found.fields == {"root": 1} and list(found.arrays) == ["a/b"]
    assert found.arrays["a/b"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert store.find(other.key) == other
    assert list(store.find(other.key).fields["chances"]) == ["b", "a"]
    assert store.find(example_key("refitted", ("Owls", "hunt"))) is None
    assert ExampleStore(path, 2).find(KEY) is None


def test_a_missing_or_damaged_file_holds_nothing(tmp_path):
    path = tmp_path / "owls.safetensors"
    assert ExampleStore(path, 1).find(KEY) is None
    ExampleStore(path, 1).write([StoredExample(KEY, {}, {"raw": np.ones(9)})])
    path.write_bytes(path.read_bytes()[:-8])
    assert ExampleStore(path, 1).find(KEY) is None
