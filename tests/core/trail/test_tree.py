from hashlib import sha256
from random import Random

from core.trail import seals
from core.trail.checkpoint import Checkpoint
from core.trail.tree import Peaks, WholeTree, leaf_hash, pieces, root_from, siblings

LEAVES = [bytes([number]) for number in range(70)]


def defined_root(leaves):
    """Straight from the definition in RFC 9162."""
    if len(leaves) < 2:
        return sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    split = max(2**power for power in range(8) if 2**power < len(leaves))
    return sha256(b"\1" + defined_root(leaves[:split]) + defined_root(leaves[split:])).digest()


def test_a_growing_tree_has_the_roots_of_the_rfc():
    peaks = Peaks()
    for size, leaf in enumerate(LEAVES):
        assert peaks.root == WholeTree(LEAVES[:size]).root == defined_root(LEAVES[:size])
        peaks.add(leaf_hash(leaf))


def test_kept_nodes_take_any_earlier_tree_to_any_later_one():
    whole = Peaks()
    nodes = [None, *(whole.add(leaf_hash(leaf)) for leaf in LEAVES)]
    for end in range(len(LEAVES) + 1):
        root = defined_root(LEAVES[:end])
        for start in range(end + 1):
            peaks = Peaks()
            for at, width in [*pieces(0, start), *pieces(start, end)]:
                peaks.add(nodes[at] if width > 1 else leaf_hash(LEAVES[at - 1]), width)
            assert peaks.root == root


def test_a_path_leads_to_the_root_only_from_its_own_leaf_and_place():
    for size in range(1, 35):
        tree = WholeTree(LEAVES[:size])
        for place in range(1, size + 1):
            leaf, path = LEAVES[place - 1], tree.path(place)
            assert root_from(leaf, place, size, path) == tree.root
            assert root_from(b"other", place, size, path) != tree.root
            assert root_from(leaf, place + 1, size, path) != tree.root
            assert root_from(leaf, place, size, [*path, tree.root]) is None


def test_a_tree_whose_leaves_change_keeps_no_stale_hash():
    random, tree, leaves = Random(1), WholeTree(), {}
    for _ in range(600):
        place = random.randint(1, len(leaves) + 1)
        leaves[place] = random.randbytes(4)
        tree.put(place, leaves[place])
        if random.random() < 0.4:
            assert tree.root == defined_root(list(leaves.values()))


def test_a_path_among_a_million_needs_twenty_hashes_from_few_rows():
    spans = siblings(1, 1_000_000)

    assert len(spans) == 20
    assert sum(len(pieces(*span)) for span in spans) < 250


def test_fields_cannot_run_into_each_other():
    lists = [("ab", "c"), ("a", "bc"), ("abc",), ("abc", ""), ("abc", None)]

    assert len({seals.digest(*fields) for fields in lists}) == len(lists)


def test_the_hashes_are_those_that_stores_and_proofs_already_hold():
    content = seals.Content("message:1", "message", 1.5, "1", None, standing=False, imported=True, body="{}")
    commitments = {
        "text": seals.commit_words(b"w" * 16, "message", "ana", "naïve \ud83d"),
        "entry": seals.commit_content(b"e" * 16, content),
    }
    link = seals.link(seals.origin("chat:team:general"), 1, 2.5, seals.packed(commitments))
    root = seals.head_leaf("chat:team:general", 1, link)

    assert seals.unpacked(seals.packed(commitments)) == commitments
    assert (
        Checkpoint(
            number=1, signed_at="2026-01-01T00:00:00Z", channels=1, entries=1, root=root, key="k"
        ).statement.hex()
        == "097790be7c0f8402f7e917b8abe4014bd4922366553414c0e0d4b5f78486af95"
    )
