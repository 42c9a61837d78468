from runtime.statements import STATEMENTS
from tests.databases import postgresql_only


@postgresql_only
def test_postgresql_can_plan_every_statement(store):
    wire = store.database._connection.pgconn
    refused = {
        name: result.error_message
        for name in STATEMENTS
        if (result := wire.prepare(b"", store.database._statements[name].sql.encode())).error_message
    }
    assert refused == {}
