"""The Django app. Its public names are those in settings, in `urls` and in its template tags."""
