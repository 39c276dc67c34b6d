"""Sign in through a school's own systems: an OpenID Connect provider, or an LTI 1.3 learning platform."""
