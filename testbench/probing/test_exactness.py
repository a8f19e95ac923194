"""The reduction and the tables, against counting every value of every share and mask."""

from collections import Counter, defaultdict
from itertools import product
from random import Random

import pytest

from kemforge.probing import distribution
from kemforge.probing.expressions import Expressions
from kemforge.probing.gates import XOR, truth_table
from kemforge.probing.reduction import independent_parts, reduce


def random_circuit(random):
    """The gates are also kept as they were given, so that counting trusts no simplification."""
    graph = Expressions()
    shapes = [(2, 2), random.choice([(2, 2), (2, 3), (3, 2), (4, 2)])]
    secrets = [graph.secret("", *shape) for shape in shapes]
    masks = [graph.mask() for _ in range(random.randint(1, 3))]
    nodes = [0, 1, *(bit for x in secrets for share in x.shares for bit in share), *masks]
    gates = []
    for _ in range(random.randint(2, 9)):
        inputs = random.choices(range(len(nodes)), k=random.randint(1, 3))
        table = random.getrandbits(1 << len(inputs))
        if random.random() < 0.6:
            inputs.append(random.choice([*range(len(nodes)), *map(nodes.index, masks * 3)]))
            half = 1 << len(inputs) - 1
            table |= (table ^ (1 << half) - 1) << half
        gates.append((table, inputs))
        nodes.append(graph.apply(table, [nodes[index] for index in inputs]))
    observed = random.sample(range(len(nodes) - len(gates) - 2, len(nodes)), random.randint(1, 4))
    return graph, secrets, masks, gates, observed, nodes


def counted_distance(secrets, masks, gates, observed):
    views = defaultdict(Counter)
    sharings = [product(range(x.modulus), repeat=len(x.shares)) for x in secrets]
    for *shares, mask_bits in product(*sharings, product((0, 1), repeat=len(masks))):
        pairs = list(zip(secrets, shares, strict=True))
        values = [0, 1]
        for secret, parts in pairs:
            values += [part >> i & 1 for part in parts for i in range(len(secret.shares[0]))]
        values += mask_bits
        for table, inputs in gates:
            values.append(table >> sum(values[x] << i for i, x in enumerate(inputs)) & 1)
        hidden = tuple(sum(parts) % secret.modulus for secret, parts in pairs)
        views[hidden][tuple(values[index] for index in observed)] += 1
    overall = sum(views.values(), Counter())
    return max(
        sum(abs(view[x] / view.total() - overall[x] / overall.total()) for x in overall) / 2
        for view in views.values()
    )


def test_random_circuits_leak_just_when_counting_says_so():
    kinds = Counter()
    for seed in range(600):
        graph, secrets, masks, gates, observed, nodes = random_circuit(Random(seed))
        parts = independent_parts(graph, {nodes[index] for index in observed if nodes[index] > 1})
        circuits = [circuit for part in parts for circuit in reduce(graph, part)]
        distances = [distribution.distance(circuit) for circuit, _ in circuits]
        counted = counted_distance(secrets, masks, gates, observed)
        # Independent parts: the whole is as far as the farthest, and no farther than their sum.
        assert max(distances, default=0) - 1e-9 <= counted <= sum(distances) + 1e-9, seed
        kinds[bool(circuits), counted > 1e-9] += 1
    assert min(kinds[False, False], kinds[True, False], kinds[True, True]) > 15


def test_a_one_time_pad_needs_no_table_however_wide_what_it_hides():
    graph = Expressions()
    total = pad = graph.mask()
    for _ in range(500):
        (first,), (second,) = graph.secret("", 2, 2).shares
        total = graph.apply(truth_table(3, lambda x, a, b: x ^ a & b), [total, first, second])
    assert reduce(graph, {total}) == []
    assert reduce(graph, {total, pad}) != []


def test_a_rare_leak_has_its_exact_size():
    graph = Expressions()
    (first,), (second,) = graph.secret("", 2, 2).shares
    seen = graph.apply(XOR, [first, second])
    for _ in range(30):
        seen = graph.apply(truth_table(2, lambda a, b: a & b), [seen, graph.mask()])
    ((circuit, _),) = reduce(graph, {seen})
    assert distribution.distance(circuit) == pytest.approx(2**-31)


def test_a_table_past_the_limit_is_undecided():
    graph = Expressions()
    first, second = graph.secret("", 3329, 2).shares
    ((circuit, _),) = reduce(graph, {*first, *second})
    assert distribution.distance(circuit) is None
