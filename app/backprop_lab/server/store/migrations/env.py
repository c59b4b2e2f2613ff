"""Run by Alembic, inside the transaction that `migrate` began."""

from alembic import context

from backprop_lab.server.store.schema import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
