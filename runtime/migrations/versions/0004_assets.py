"""Credentials, certificates, connections and modules."""

import json
import time
import uuid
from typing import Any

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import TEXT, columns, create, create_for_job

revision = "0004"
down_revision = "0003"

CONNECTION_TYPES = {
    "Azure": "AutomationCertificateName SubscriptionID",
    "AzureClassicCertificate": "SubscriptionName SubscriptionId CertificateAssetName",
    "AzureServicePrincipal": "ApplicationId TenantId CertificateThumbprint SubscriptionId",
}


def create_assets(table: str, *own: Any, sealed: bool = True) -> None:
    times, value = columns(sa.Double, "created_at modified_at"), columns(sa.LargeBinary, "sealed_value" * sealed)
    create(table, "folded_name", *columns(TEXT, "folded_name id name description"), *own, *times, *value)


def upgrade() -> None:
    create_assets("credentials", *columns(TEXT, "user_name"))
    create_assets(
        "certificates",
        *columns(TEXT, "thumbprint subject"),
        *columns(sa.Double, "expires_at"),
        *columns(sa.Boolean, "has_private_key"),
    )
    create_assets("connection_types", *columns(TEXT, "fields"), sealed=False)
    create_assets("connections", *columns(TEXT, "type_id type_name"))
    create_assets(
        "modules",
        *columns(sa.BigInteger, "version size"),
        *columns(TEXT, "module_version digest activities"),
        sealed=False,
    )
    create(
        "module_parts",
        "digest place",
        *columns(TEXT, "digest"),
        *columns(sa.Integer, "place"),
        *columns(sa.Double, "stored_at"),
        *columns(sa.LargeBinary, "data"),
    )
    create_for_job(
        "job_modules", "job folded_name", *columns(TEXT, "folded_name name digest"), *columns(sa.BigInteger, "size")
    )
    op.create_index("job_modules_by_digest", "job_modules", ["digest"])
    add = sa.text("INSERT INTO connection_types VALUES (lower(:name), :id, :name, '', :fields, :now, :now)")
    for name, names in CONNECTION_TYPES.items():
        fields = json.dumps([(field, "System.String", False, False) for field in names.split()])
        op.execute(add.bindparams(name=name, id=str(uuid.uuid4()), fields=fields, now=time.time()))
