"""The database that holds the studies. Its password appears in no message."""

import contextlib
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import optuna
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, IntegrityError, ProgrammingError, SQLAlchemyError

from gdqn.errors import GdqnError
from gdqn.sweep.plan import Plan

FORMAT = 1
HEARTBEAT_SECONDS = 10
# A trial whose worker has been silent for this long is marked as failed.
SILENT_SECONDS = 120
CONNECT_SECONDS = 10


def parse_url(text: str) -> URL:
    """A PostgreSQL or SQLite URL, or the path of an SQLite file."""
    if not any(sign in text for sign in ("://", "@", "=")):
        return URL.create("sqlite", database=str(Path(text).expanduser()))
    with contextlib.suppress(ArgumentError, ValueError):
        url = make_url(text)
        if url.get_backend_name() == "sqlite" and url.database:
            return url
        # After a bare @ or / in a password, the rest of it would pass for the host's name.
        is_clear = text.count("@") == (1 if url.username else 0)
        if url.get_backend_name() in ("postgres", "postgresql") and is_clear:
            return url.set(drivername="postgresql+psycopg")
    raise GdqnError(
        "--storage is neither a file's path nor a URL such as postgresql://USER@HOST/DATABASE. "
        "Give a password in the PGPASSWORD variable, or percent-encode it in the URL."
    )


def shown(url: URL) -> str:
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))


@contextlib.contextmanager
def open_study(url: URL, name: str, plan: Plan) -> Iterator[optuna.Study]:
    """Creates the study or joins it. Database errors in the block become short messages."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            storage = _connect(url)
            try:
                yield _join(storage, name, plan)
            finally:
                storage.remove_session()
                storage.engine.dispose()
    except (SQLAlchemyError, optuna.exceptions.StorageInternalError) as error:
        cause = getattr(error, "orig", None) or getattr(error.__cause__, "orig", error)
        reason = str(cause).strip().partition("\n")[0]
        for secret in filter(None, [url.password, *url.normalized_query.get("password", ())]):
            reason = reason.replace(secret, "***")
        raise GdqnError(
            f"Cannot use the database {shown(url)}: {reason}. Check --storage, then run the "
            "command again; finished trials are kept."
        ) from None


def _connect(url: URL) -> optuna.storages.RDBStorage:
    if url.get_backend_name() == "sqlite":
        Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
        arguments = {"timeout": 60}
    else:
        arguments = {"connect_timeout": CONNECT_SECONDS}

    def attempt() -> optuna.storages.RDBStorage:
        return optuna.storages.RDBStorage(
            url.render_as_string(hide_password=False),
            {"connect_args": arguments, "pool_pre_ping": True},
            heartbeat_interval=HEARTBEAT_SECONDS,
            grace_period=SILENT_SECONDS,
        )

    # Workers that start together on an empty database race to create its tables.
    for _ in range(3):
        try:
            return attempt()
        except (SQLAlchemyError, AssertionError) as error:
            lost = isinstance(error, IntegrityError | ProgrammingError | AssertionError)
            if not lost and "already exists" not in str(error):
                raise
            time.sleep(0.5)
    return attempt()


def _join(storage: optuna.storages.RDBStorage, name: str, plan: Plan) -> optuna.Study:
    study = optuna.create_study(
        storage=storage,
        study_name=name,
        load_if_exists=True,
        direction="minimize" if plan.has_mark else "maximize",
        # No seed, or every worker would draw the same values. `constant_liar` keeps a worker
        # away from what the others are trying.
        sampler=optuna.samplers.TPESampler(
            n_startup_trials=8, multivariate=True, group=True, constant_liar=True
        ),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=3, n_warmup_steps=3),
    )
    terms = plan.terms()
    if "gdqn" not in study.user_attrs and not study.trials:
        study.set_user_attr("gdqn", {"format": FORMAT, "terms": terms})
    stored = study.user_attrs.get("gdqn", {"format": FORMAT, "terms": {}})
    if stored["format"] > FORMAT:
        raise GdqnError(f"The study {name} was made by a newer gdqn. Upgrade gdqn to join it.")
    if changed := [key for key in terms if terms[key] != stored["terms"].get(key)]:
        raise GdqnError(
            f"The study {name} was started with another {', '.join(changed[:4])}, so its trials "
            "would not compare. Use its settings, or another --study name."
        )
    return study
