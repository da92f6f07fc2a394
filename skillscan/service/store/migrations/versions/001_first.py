"""The first schema. A released migration is never edited."""

from datetime import datetime

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def _text(name: str) -> Column[str]:
    return Column(name, Text, nullable=False)


def _moment(name: str = "created_at") -> Column[datetime]:
    return Column(name, DateTime(timezone=True), nullable=False)


def upgrade() -> None:
    op.create_table(
        "tokens",
        Column("id", Text, primary_key=True),
        Column("digest", Text, nullable=False, unique=True),
        _text("holder"),
        _text("role"),
        Column("revoked_at", DateTime(timezone=True)),
        _moment(),
    )
    op.create_table(
        "sessions",
        Column("digest", Text, primary_key=True),
        Column("token", Text, ForeignKey("tokens.id"), nullable=False),
        _moment("expires_at"),
    )
    op.create_table(
        "bundles",
        Column("sha256", Text, primary_key=True),
        _text("ending"),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "uploads",
        Column("number", Integer, primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        _text("submitter"),
        Column("skill", Text),
        Column("sha256", Text, ForeignKey("bundles.sha256"), nullable=False),
        Column("size", Integer, nullable=False),
        _text("status"),
        _text("reason"),
        Column("scan", Integer),
        Column("previous_scan", Integer),
        _text("doubt"),
        _moment(),
    )
    op.create_index("uploads_by_status", "uploads", ["status", "number"])
    op.create_index("uploads_by_submitter", "uploads", ["submitter", "number"])
    op.create_index("uploads_by_submitter_and_status", "uploads", ["submitter", "status", "number"])
    op.create_index("uploads_by_skill", "uploads", ["skill", "submitter", "number"])
    op.create_table(
        "reports",
        Column("id", Integer, primary_key=True),
        Column("reuse_key", Text, index=True),
        _text("verdict"),
        _text("json"),
        _moment(),
    )
    op.create_table("rescans", Column("id", Integer, primary_key=True), _text("requested_by"), _moment())
    op.create_table(
        "scans",
        Column("id", Integer, primary_key=True),
        Column("upload", Integer, ForeignKey("uploads.number"), nullable=False, index=True),
        Column("rescan", Integer, ForeignKey("rescans.id")),
        _text("stage"),
        Column("tries", Integer, nullable=False),
        Column("report", Integer, ForeignKey("reports.id")),
        Column("reused", Boolean, nullable=False),
        Column("verdict_before", Text),
    )
    op.create_index("scans_by_rescan", "scans", ["rescan", "id"])
    op.create_index("scans_by_stage", "scans", ["stage", "id"])
    op.create_table(
        "decisions",
        Column("id", Integer, primary_key=True),
        Column("upload", Integer, ForeignKey("uploads.number"), nullable=False, index=True),
        Column("scan", Integer, ForeignKey("scans.id"), nullable=False),
        _text("reviewer"),
        _text("decision"),
        _text("reason"),
        _moment(),
    )
    op.create_table(
        "events",
        Column("id", Text, primary_key=True),
        _text("json"),
        Column("tries", Integer, nullable=False),
        Column("due_at", DateTime(timezone=True), nullable=False, index=True),
        _moment(),
    )
    op.create_table(
        "leases",
        Column("worker", Text, primary_key=True),
        _text("setup"),
        Column("expires_at", BigInteger, nullable=False),
    )
