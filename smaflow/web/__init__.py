"""`sma serve`: the portal, SMA's OData service, webhooks and metrics, in one Starlette app.

Every route is declared in a `Routes` (routing.py), and must name the least role that may use it:

    routes = Routes("", Door.PORTAL, refuse=error_page)

    @routes.post("/jobs/{id}/stop", Role.OPERATOR)
    def stop_job(visit: Visit) -> Response:
        jobs = visit.installation.jobs
        jobs.stop(jobs.find(visit.path["id"]), visit.actor)
        return RedirectResponse("/jobs", 303)

- A handler is synchronous. It runs on a thread, with an `Installation` to itself until it returns, so it must not
  wait for anything: a page that is live asks again. A streamed body borrows its own, from `visit.site.pool`.
- Its `Visit` (visit.py) has the user, a `ServiceHost` whose actor is that user, and the body, already read and
  within the route's limit. `ANYONE` in place of a role is for signing in and for what that page needs.
- It refuses by raising `Problem`, a `ServiceError` or a `SourceError`. The `refuse` of its `Routes` turns that into a
  reply, as it does for no credentials (401), too low a role (403) and an unknown address (404).
- Only GET is for reading. Any other method is turned away if it comes from another site, and is written to the audit
  trail under the handler's name. In the portal it must also carry `visit.csrf_token`, as the field `csrf` or the
  header `X-CSRF-Token`.
- sessions.py signs browsers in and out, and authentication.py says who is asking.
- The content security policy (headers.py) allows scripts, styles and images from this server only, and none inline.

The `web` fixture (tests/web/driver.py) starts a real server.
"""
