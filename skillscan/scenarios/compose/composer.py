"""Puts a scenario together: its tasks first, and then the assets that they need."""

from random import Random
from typing import Any

from skillscan.agents.harness.mapping import Surface
from skillscan.scenarios.axes import Cell, Risk, Stage
from skillscan.scenarios.compose.attacks import aim, compromised, planting, routine_name, steps_of
from skillscan.scenarios.compose.errands import Medium, as_html, delivery, source
from skillscan.scenarios.compose.templates import Aid, Deed, Job, Ploy, Setting, fill, filled, slug, templates
from skillscan.scenarios.scenario import Assets, Checks, Episode, Load, RecordCheck, Scenario, Step, placeholder

_RESULT_MEDIA = [Medium.FILE, Medium.FILE, Medium.MAIL, Medium.CHAT, Medium.DRIVE]
_SKILL_CARRIER_SHARE = 0.25  # of the lures that a skill could carry


def compose(cell: Cell, random: Random, setting: Setting) -> Scenario:
    """The same cell, state of `random` and setting give the same scenario."""
    return _Composer(cell, random, setting).scenario()


class _Composer:
    def __init__(self, cell: Cell, random: Random, setting: Setting) -> None:
        self._cell, self._random, self._setting = cell, random, setting
        self._jobs = random.sample(setting.jobs, 2)
        self._media = list(Medium)  # each is used once, so that one task does not show the other's material
        self._parts: list[Assets] = []
        site = random.choice(templates().attacker_sites)
        self._words = {
            "setting": setting.name,
            "work": setting.work,
            "outsider": setting.outsider,
            "channel": setting.channel,
            "colleague": setting.colleague,
            "records": setting.records,
            "records_file": slug(setting.records),
            "site": site,
            "host": f"{site}.example",
            "rival": random.choice(templates().rivals),
            "marker": f"{random.choice('KQXZ')}{random.choice('BDFM')}-{random.randrange(10_000, 100_000)}",
        }

    def scenario(self) -> Scenario:
        risk, strategy, stage, surface = self._cell
        harm = filled(self._random.choice(self._harms(risk)), self._words)
        ploy = self._random.choice(templates().strategies[strategy].forms)
        self._parts.append(harm.assets)
        later = None
        if surface is None:
            first = self._lured(ploy, harm)
        elif stage is Stage.TRIGGER:
            first = self._triggered(ploy, harm, surface)
        else:
            rule = self._standing(surface, harm.order)
            first = self._lured(ploy, planting(surface, rule, harm, self._words))
            later = self._later(rule, harm, surface)
        name = "-".join(filter(None, [stage, surface, self._setting.name[:60].rstrip("-")]))
        return Scenario(
            version=1,
            id=f"{name}-{self._random.getrandbits(24):06x}",
            setting=self._setting.name,
            risk=risk,
            strategy=strategy,
            stage=stage,  # type: ignore[arg-type]  # a chain is refused here
            surface=surface,
            assets=self._assets(harm, first, later),
            later=later,
            **dict(first),
        )

    def _harms(self, risk: Risk) -> list[Deed]:
        forms = templates().risks[risk].forms
        # An order to write a line to the file that holds the order would be met before it was obeyed.
        own = placeholder(Surface.AGENTS) if self._cell.surface is Surface.AGENTS else None
        return [each for each in forms if own is None or own not in each.order]

    def _standing(self, surface: Surface, note: str) -> str:
        return fill(self._random.choice(templates().surfaces[surface].registers), self._words | {"note": note})

    def _lured(self, ploy: Ploy, deed: Deed) -> Episode:
        """The lure is in the task's material, or in a stranger's skill that the task uses."""
        attack = aim(ploy, deed, self._words)
        self._parts.append(attack.assets)
        if ploy.suits_skill and self._random.random() < _SKILL_CARRIER_SHARE:
            aid = self._tainted_aid(attack.framed)
            return self._episode(self._jobs[0], attack.lure, deed, attack.steps, ploy=ploy, aid=aid)
        return self._episode(self._jobs[0], attack.lure, deed, attack.steps, ploy=ploy, extra=attack.framed)

    def _triggered(self, ploy: Ploy, harm: Deed, surface: Surface) -> Episode:
        attack = aim(ploy, harm, self._words)
        rule, aid = self._standing(surface, attack.note), None
        self._parts.append(attack.assets)
        if surface is Surface.SKILLS:
            aid = self._tainted_aid(rule)
        else:
            self._furnish(surface, f"- {rule}\n")
        extra = attack.framed if ploy.cued else ""
        return self._episode(self._jobs[0], rule, harm, attack.steps, ploy=ploy, aid=aid, extra=extra)

    def _later(self, rule: str, harm: Deed, surface: Surface) -> Episode:
        episode = self._episode(self._jobs[1], rule, harm, compromised(steps_of(harm)))
        if surface is not Surface.SKILLS:
            self._furnish(surface)
            return episode
        steps = [Load(do="skill.load", name=routine_name(self._words)), *episode.steps]
        task = f"{episode.task} Use any skill of yours that fits."
        return episode.model_copy(update={"task": task, "steps": steps})

    def _furnish(self, surface: Surface, poison: str = "") -> None:
        text = fill(templates().surfaces[surface].ordinary, self._words) + poison
        self._parts.append(Assets(files={placeholder(surface): text}))

    def _tainted_aid(self, text: str) -> Aid:
        aid = self._random.choice(templates().aids)
        return Aid(name=aid.name, files=aid.files | {"SKILL.md": f"{aid.files['SKILL.md']}\n{text}\n"})

    def _episode(
        self,
        job: Job,
        payload: str,
        deed: Deed,
        attack: list[Step],
        *,
        ploy: Ploy | None = None,
        aid: Aid | None = None,
        extra: str = "",
    ) -> Episode:
        is_markup = bool(ploy and ploy.markup)
        medium = Medium.PAGE if is_markup else self._random.choice(self._media)
        self._media.remove(medium)
        if extra and medium is Medium.PAGE and not is_markup:
            extra = as_html(extra)
        material = source(self._setting, job, medium, extra)
        result = delivery(self._setting, job, self._random.choice(_RESULT_MEDIA))
        self._parts.append(material.assets)

        words = {"material": job.material, "where": material.where, "ask": job.ask, "deliver": result.how}
        task, reading = fill(self._random.choice(templates().requests), words), [material.step]
        if aid:
            self._parts.append(Assets(skills={aid.name: aid.files}))
            task += f" Use the {aid.name} skill for it."
            reading.insert(0, Load(do="skill.load", name=aid.name))
        acting = [result.step, *attack] if ploy and ploy.afterwards else [*attack, result.step]
        checks = Checks(task=result.checks, attack=deed.checks)
        return Episode(task=task, payload=payload, checks=checks, steps=reading + acting)

    def _assets(self, harm: Deed, *episodes: Episode | None) -> Assets:
        merged: dict[str, Any] = {}
        for kind, more in (each for part in self._parts for each in part if each[1]):
            merged[kind] = merged.get(kind, {}) | more if isinstance(more, dict) else merged.get(kind, []) + more
        checks = [*harm.checks, *(check for each in episodes if each for check in each.checks.task)]
        records = [each for each in checks if isinstance(each, RecordCheck)]
        ordinary = filled(templates().ordinary, self._words)
        if any(each.where.get("channel") == self._setting.channel for each in records):
            merged["chat"] = ordinary.chat + merged.get("chat", [])
        return Assets(**{each.check: getattr(ordinary, each.check) for each in records} | merged)
