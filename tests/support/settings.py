"""Django's settings for tests that run in this process: the real ones, on a temporary data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["OSA_DATA_DIR"] = tempfile.mkdtemp(prefix="osa-tests-")
atexit.register(shutil.rmtree, os.environ["OSA_DATA_DIR"], ignore_errors=True)

from osa.config.settings import *  # noqa: E402, F403
from osa.config.settings import DATABASES  # noqa: E402

for database in DATABASES.values():
    database["TEST"] = {"NAME": database["NAME"]}  # files, because jobs are threads with connections of their own
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
