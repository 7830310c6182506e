"""Brute force that shares nothing with exactmdp: plain fractions, every policy, and Cesàro limits."""

import ast
import operator
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from math import gcd, inf, lcm

NO_LIMIT = "no limit"
WORDS = {"inf": inf, "nan": NO_LIMIT}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
parsed = cache(lambda text: ast.parse(text, mode="eval").body)


def read(item, **symbols):
    """A number or a formula, or a dict of them, as fractions, with these values put in for its symbols."""
    if isinstance(item, dict):
        return {key: read(entry, **symbols) for key, entry in item.items()}

    def value(node):
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        return (WORDS | symbols)[node.id] if isinstance(node, ast.Name) else Fraction(str(node.value))

    return value(parsed(str(item)))


def gauss(matrix, right):
    """One X with matrix·X = right. Free unknowns are 0."""
    width = len(matrix[0])
    rows = [[Fraction(entry) for entry in (*a, *b)] for a, b in zip(matrix, right, strict=True)]
    pivots = {}
    for column in range(width):
        place = next((i for i, row in enumerate(rows) if row[column] and i not in pivots.values()), None)
        if place is not None:
            pivots[column] = place
            rows[place] = pivot = [entry / rows[place][column] for entry in rows[place]]
            for i, row in enumerate(rows):
                if i != place and row[column]:
                    rows[i] = [a - row[column] * b if b else a for a, b in zip(row, pivot, strict=True)]
    return [rows[pivots[j]][width:] if j in pivots else [0] * len(right[0]) for j in range(width)]


def times(matrix, vector):
    return [sum(a * b for a, b in zip(row, vector, strict=True) if a) for row in matrix]


def identity_minus(matrix, factor=1):
    return [[(i == j) - factor * entry for j, entry in enumerate(row)] for i, row in enumerate(matrix)]


def cesaro_limit(matrix):
    """The L with (I − P)·L = 0 and L + (I − P)·D = I for some D (Puterman, theorem 8.2.6)."""
    size, gap = len(matrix), identity_minus(matrix)
    zeros, ones = [0] * size, identity_minus(matrix, 0)
    system = [[*row, *zeros] for row in gap] + [[*one, *row] for one, row in zip(ones, gap, strict=True)]
    return gauss(system, [zeros] * size + ones)[:size]


class Chain:
    """A Markov reward process. A terminal state pays its value once, and its row of the matrix is 0."""

    def __init__(self, states, payoffs, matrix):
        self.states, self.payoffs, self.matrix = states, payoffs, matrix

    def named(self, vector):
        return dict(zip(self.states, vector, strict=True))

    def discounted(self, gamma):
        return self.named(x for (x,) in gauss(identity_minus(self.matrix, gamma), [[r] for r in self.payoffs]))

    @cached_property
    def limit(self):
        return cesaro_limit(self.matrix)

    @cached_property
    def gain(self):
        return self.named(times(self.limit, self.payoffs))

    @cached_property
    def bias(self):
        """(I − P + L)⁻¹·(r − g)."""
        rows = zip(identity_minus(self.matrix), self.limit, strict=True)
        fundamental = [[a + b for a, b in zip(*pair, strict=True)] for pair in rows]
        excess = [[r - g] for r, g in zip(self.payoffs, self.gain.values(), strict=True)]
        return self.named(x for (x,) in gauss(fundamental, excess))

    @cached_property
    def reach(self):
        """The states that each state can reach, itself among them."""
        reach = {s: {s, *(t for t, p in self.named(row).items() if p)} for s, row in self.named(self.matrix).items()}
        for via, state in product(self.states, repeat=2):
            if via in reach[state]:
                reach[state] |= reach[via]
        return reach

    @cached_property
    def classes(self):
        """Each closed class, as a tuple of states, with its period: the gcd of the lengths of its cycles."""
        closed = {s for s in self.states if all(s in self.reach[t] for t in self.reach[s])}
        periods = {}
        for state in closed:
            members = tuple(s for s in self.states if s in self.reach[state])
            chance = [s == state for s in self.states]
            for length in range(1, len(self.states) + 1):
                chance = times(self.matrix, chance)
                periods[members] = gcd(periods.get(members, 0), length if self.named(chance)[state] else 0)
        return {members: period or 1 for members, period in periods.items()}

    @cached_property
    def swings(self):
        """For each residue of N, the limit of Pᴺ·h. The first N payoffs sum to N·g + h − Pᴺ·h."""
        period, columns = lcm(*self.classes.values()), identity_minus(self.matrix, 0)
        if period == 1:
            return []
        for _ in range(period):
            columns = [times(self.matrix, column) for column in columns]
        swings = [times(cesaro_limit(list(zip(*columns, strict=True))), self.bias.values())]
        while len(swings) < period:
            swings.append(times(self.matrix, swings[-1]))
        return [self.named(swing) for swing in swings]

    @cached_property
    def mean_total(self):
        """The Cesàro limit of the expected sums."""
        return {s: gain * inf if gain else self.bias[s] for s, gain in self.gain.items()}

    @cached_property
    def total(self):
        return {
            s: NO_LIMIT if not self.gain[s] and any(swing[s] for swing in self.swings) else mean
            for s, mean in self.mean_total.items()
        }


class Oracle:
    """A model dict with numbers for its parameters. A γ of 1 means total reward, and "average" the gain."""

    def __init__(self, model, **settings):
        symbols = read(model.get("parameters", {})) | settings
        self.terminal = read(model.get("terminal", {}), **symbols)
        self.states = [*model["states"], *self.terminal]
        self.symbols, self.best, self.actions = symbols, max, {}
        for state, actions in model["states"].items():
            self.actions[state] = {name: self._action(action) for name, action in actions.items()}

    def _action(self, action):
        if isinstance(action, dict):
            to = action["to"] if isinstance(action["to"], dict) else {action["to"]: 1}
            action = [action | {"to": target, "p": p} for target, p in to.items()]
        payoff, successors = 0, {}
        for outcome in action:
            self.best = min if "cost" in outcome else self.best
            p = read(outcome.get("p", 1), **self.symbols)
            payoff += p * read(outcome.get("cost", outcome.get("reward", 0)), **self.symbols)
            successors[outcome["to"]] = successors.get(outcome["to"], 0) + p
        return payoff, successors

    def mix(self, policy, state):
        choice = policy[state]
        return read(choice, **self.symbols) if isinstance(choice, dict) else {choice: 1}

    def chain(self, policy):
        payoffs, matrix = [], []
        for state in self.actions:
            mix = [(share, *self.actions[state][a]) for a, share in self.mix(policy, state).items()]
            payoffs.append(sum(share * payoff for share, payoff, _ in mix))
            matrix.append([sum(share * to.get(t, 0) for share, _, to in mix) for t in self.states])
        ends = [[0] * len(self.states)] * len(self.terminal)
        return Chain(self.states, [*payoffs, *self.terminal.values()], matrix + ends)

    @cached_property
    def policies(self):
        return [dict(zip(self.actions, plan, strict=True)) for plan in product(*self.actions.values())]

    @cached_property
    def chains(self):
        return [self.chain(policy) for policy in self.policies]

    def worth(self, policy, gamma):
        chain = self.chain(policy)
        return chain.gain if gamma == "average" else chain.total if gamma == 1 else chain.discounted(gamma)

    def optimum(self, gamma):
        """Each state's best value over all policies. None if every best policy has a sum with no limit."""
        worths = [
            chain.gain if gamma == "average" else chain.mean_total if gamma == 1 else chain.discounted(gamma)
            for chain in self.chains
        ]
        best = {state: self.best(worth[state] for worth in worths) for state in self.states}
        pairs = zip(self.chains, worths, strict=True)
        return best if gamma != 1 or any(worth == best == chain.total for chain, worth in pairs) else None

    def ahead(self, state, values, gamma, paid=1):
        return {
            action: paid * payoff + gamma * sum(p * values[t] for t, p in to.items())
            for action, (payoff, to) in self.actions[state].items()
        }

    def q(self, values, gamma):
        return {state: self.ahead(state, values, gamma) for state in self.actions}

    def total_q(self, policy):
        """The total of a new state that takes the action once and then follows the policy."""
        chain = self.chain(policy)

        def total(payoff, to):
            rows = [*chain.matrix, [to.get(t, 0) for t in self.states]]
            return Chain([*self.states, None], [*chain.payoffs, payoff], [[*r, 0] for r in rows]).total[None]

        return {s: {a: total(*row) for a, row in actions.items()} for s, actions in self.actions.items()}

    def best_actions(self, q, within=0):
        return {
            state: [a for a, value in row.items() if value == top or abs(value - top) < within]
            for state, row in q.items()
            for top in [self.best(row.values())]
        }

    def sweeps(self, gamma, initial=None, policy=None, in_place=False):
        """(V_0, None), (V_1, Q_1), … without end."""
        values, q = dict.fromkeys(self.actions, 0) | read(initial or {}) | self.terminal, None
        while True:
            yield values, q
            old, values, q = values, dict(values), {}
            for state in self.actions:
                q[state] = row = self.ahead(state, values if in_place else old, gamma)
                if policy:
                    values[state] = sum(share * row[a] for a, share in self.mix(policy, state).items())
                else:
                    values[state] = self.best(row.values())

    def is_fixed_point(self, values, gamma):
        """Whether the values solve the optimality equation, which for γ < 1 only V* does."""
        return values == {s: self.best(row.values()) for s, row in self.q(values, gamma).items()} | self.terminal


def distance(ours, theirs):
    return max(abs(ours[state] - theirs[state]) for state in ours)


def firsts(actions):
    return {state: listed[0] for state, listed in actions.items()}
