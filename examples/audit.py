"""Audits a small network, and scores two made-up language models. It needs pandas and pyarrow."""

import random

import numpy as np
import pandas as pd

import kinrow


def audit_a_network(game: str = "4x4k3") -> None:
    data = kinrow.sample(game, 20_000, from_play=True, status="ongoing", value_only=True)
    train, test = data.split == "train", data.split == "test"
    inputs = data.planes.reshape(len(train), -1)
    hidden = np.maximum(inputs @ np.random.default_rng(0).normal(size=(inputs.shape[1], 500)), 0)
    targets = np.column_stack([data.optimal, data.value])
    outputs = hidden @ np.linalg.lstsq(hidden[train], targets[train], rcond=None)[0]

    answers = pd.DataFrame({"board": list(data.boards)})
    answers["move"] = np.where(data.legal, outputs[:, :-1], -np.inf).argmax(axis=1)
    answers["predicted_value"] = outputs[:, -1].clip(-1, 1)
    report = kinrow.score_table(answers[test], game, out="network.html")
    moves, values = report["moves"], report["values"]
    print(f"Optimal moves: {moves['share']:.1%}")
    print(f"Where a mistake is possible: {moves['decisive']['share']:.1%}")
    print(f"Values with the right sign: {values['sign']['share']:.1%}")


FORMS = [
    "The centre matters most, so \\boxed{{{}}}",
    "Column 1 looks weak.\nAnswer: {}",
    "<answer>{}</answer>",
    '```json\n{{"move": {}, "why": "it stops 3 in a row"}}\n```',
    "Both 2 and 6 are tempting. I'll play column {}.",
]


def score_two_language_models() -> None:
    kinrow.export(
        "connect4",
        "prompts.parquet",
        sample=200,
        from_play=True,
        ply="4-12",
        status="ongoing",
        prompts=True,
        actions=True,
    )
    questions, chance = pd.read_parquet("prompts.parquet"), random.Random(0)

    def reply(values: pd.Series, skill: float) -> str:
        """A real model would get the prompt. This one peeks, as often as its skill says."""
        legal = values.set_axis(range(1, 8)).dropna()
        columns = legal[legal == legal.max()] if chance.random() < skill else legal
        return chance.choice(FORMS).format(chance.choice(columns.index.tolist()))

    actions = questions.filter(like="action_")
    replies = pd.concat(
        questions[["position", "prompt"]].assign(
            model=name, response=actions.apply(reply, axis=1, skill=skill)
        )
        for name, skill in [("large", 0.7), ("small", 0.3)]
    )
    report = kinrow.score_table(replies, "connect4", by="model", out="models.html")
    for name, group in report["groups"].items():
        moves = group["moves"]["decisive"]
        low, high = moves["interval"]
        print(f"{name}: {moves['share']:.1%} ({low:.1%} to {high:.1%})")
    print(f"McNemar: p = {report['comparisons'][0]['p_value']:.1e}")
    print("Read as:", report["moves"]["read_as"])


audit_a_network()
score_two_language_models()
