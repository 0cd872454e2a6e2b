"""A project as pages and addresses. Nothing here knows HTML or MkDocs."""
