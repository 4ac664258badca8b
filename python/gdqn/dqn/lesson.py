"""One entry of the config key `curriculum`."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gdqn.bridge.parameters import Parameters
from gdqn.scoring.stop_rule import StopRule
from gdqn.settings import canonical

DEFAULT_SUCCESS_RATE = 0.6


class Lesson(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    parameters: Parameters = Field(default_factory=dict)
    # The marks that the training episodes must reach.
    success_rate: float | None = Field(None, ge=0, le=1)
    mean_reward: float | None = None

    @property
    def pass_rule(self) -> StopRule:
        rule = StopRule(self.success_rate, self.mean_reward)
        return rule if rule.has_target else StopRule(DEFAULT_SUCCESS_RATE)

    @model_validator(mode="before")
    @classmethod
    def _other_keys_are_parameters(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            raise ValueError("give each lesson as {parameter: value, success_rate: 0.6}")
        own = {canonical(k): x for k, x in values.items() if canonical(k) in cls.model_fields}
        loose = {key: x for key, x in values.items() if canonical(key) not in cls.model_fields}
        listed = own.get("parameters", {})
        return own | {"parameters": {**listed, **loose}} if isinstance(listed, Mapping) else own
