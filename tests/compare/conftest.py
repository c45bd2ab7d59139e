from tests.postgresql import postgres  # noqa: F401
from tests.train.conftest import quick_scores_in_an_empty_folder  # noqa: F401
