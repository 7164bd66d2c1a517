from hypothesis import HealthCheck, Phase, settings

# `ci` draws the same examples on every run. `--hypothesis-profile=deep` draws many new ones.
settings.register_profile(
    "ci",
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("deep", settings.get_profile("ci"), max_examples=3000, derandomize=False)
# `nox -s properties` runs the properties and the laws with this.
settings.register_profile("properties", settings.get_profile("deep"), max_examples=1000)
# Mutation testing needs to know only that a test fails.
settings.register_profile(
    "unshrunk", settings.get_profile("ci"), phases=[Phase.generate], report_multiple_bugs=False
)
settings.load_profile("ci")
