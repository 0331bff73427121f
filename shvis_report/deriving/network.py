"""A small neural network, kept as a table: a row for each input and output, a column for each hidden unit."""

import csv
import io
from dataclasses import dataclass

import numpy as np

from shvis_report.model.spans import Floats

OUTPUTS = ("at home", "in bed", "out")


@dataclass(frozen=True)
class Network:
    inputs: tuple[str, ...]
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def chances(self, features: Floats) -> Floats:
        """For each row of features, the chance of each of OUTPUTS."""
        hidden = features @ self.hidden_weights.astype(features.dtype)
        hidden += self.hidden_bias  # in place, since a long log has many pauses
        np.tanh(hidden, out=hidden)
        odds = np.exp(hidden @ self.output_weights.astype(features.dtype) + self.output_bias)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def to_csv(self) -> str:
        units = np.vstack([self.hidden_weights, self.hidden_bias, self.output_weights.T])
        bias = np.append(np.zeros(len(self.inputs) + 1), self.output_bias)
        names = [*self.inputs, "bias", *(f"to: {output}" for output in OUTPUTS)]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["weight", *(f"unit {number + 1}" for number in range(units.shape[1])), "bias"])
        for name, row in zip(names, np.column_stack([units, bias]), strict=True):
            writer.writerow([name, *(f"{number:.4f}" for number in row)])
        return text.getvalue()

    @classmethod
    def from_csv(cls, text: str) -> "Network":
        _, *rows = csv.reader(text.splitlines())
        table, inputs = np.array([row[1:] for row in rows], float), len(rows) - len(OUTPUTS) - 1
        first, second = table[: inputs + 1, :-1], table[inputs + 1 :]
        names = tuple(row[0] for row in rows[:inputs])
        return cls(names, first[:-1], first[-1], second[:, :-1].T, second[:, -1])
