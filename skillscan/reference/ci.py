"""The variables by which code can tell that it runs in CI. The static pass looks for them, and a run may set them."""

CI_NAMES = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "CIRCLECI", "JENKINS_URL")
