from itertools import product
from math import gcd

from hypothesis import given
from hypothesis import strategies as st

from exactmdp.exact.graph import closed_components, components, distances, phases, reverse

graphs = st.integers(1, 8).flatmap(
    lambda size: st.lists(st.sets(st.integers(0, size - 1), max_size=2), min_size=size, max_size=size)
)


def fronts(graph, sources):
    """Where a walk can be after 0, 1, … steps, as many as there are nodes."""
    found = [set(sources)]
    for _ in graph:
        found.append({successor for node in found[-1] for successor in graph[node]})
    return found


def reach(graph):
    return [set().union(*fronts(graph, [node])) for node in range(len(graph))]


@given(graphs)
def test_components_are_mutual_reach_and_follow_what_they_lead_to(graph):
    found, reached = list(components(graph)), reach(graph)
    assert sorted(node for component in found for node in component) == list(range(len(graph)))
    rank = {node: place for place, component in enumerate(found) for node in component}
    for a, b in product(rank, repeat=2):
        assert (rank[a] == rank[b]) == (b in reached[a] and a in reached[b])
        assert b not in reached[a] or rank[b] <= rank[a]


@given(graphs)
def test_closed_components_and_their_phases(graph):
    reached = reach(graph)
    closed = {tuple(sorted(ahead)) for ahead in reached if all(reached[node] == ahead for node in ahead)}
    assert closed_components(graph) == sorted(map(list, closed))
    for component in closed:
        groups = phases(graph, component)
        returns = [n for node in component for n, front in enumerate(fronts(graph, [node])) if node in front]
        assert len(groups) == (gcd(*returns) or 1)
        assert sorted(node for group in groups for node in group) == list(component)
        for group, following in zip(groups, [*groups[1:], groups[0]], strict=True):
            assert all(graph[node] <= set(following) for node in group)


@given(graphs)
def test_distances_are_the_shortest_walks(graph):
    walked = fronts(graph, sources := {0, len(graph) // 2})
    assert distances(graph, sources) == {node: n for n in reversed(range(len(walked))) for node in walked[n]}


@given(graphs)
def test_reverse_turns_every_edge(graph):
    turned = reverse(graph)
    assert all((b in graph[a]) == (a in turned[b]) for a, b in product(range(len(graph)), repeat=2))


def test_a_cycle_longer_than_the_recursion_limit():
    ring = [[(node + 1) % 20_000] for node in range(20_000)]
    (component,) = closed_components(ring)
    assert len(phases(ring, component)) == 20_000
