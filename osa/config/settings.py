"""Django's settings. Users change them through the `OSA_` environment variables alone."""

import os
from pathlib import Path
from typing import Any

from osa.config.folder import data_folder, secret_key

DATA_DIR = data_folder()
BROKER_URL = os.environ.get("OSA_BROKER_URL") or None
HOST_NAMES = ["localhost", *os.environ.get("OSA_ALLOWED_HOSTS", "").replace(",", " ").split()]
FRONT_END_DIR = Path(os.environ.get("OSA_STATIC_DIR") or Path(__file__).parent.parent / "static")

MAX_JSON_BYTES = 8 * 2**20
MAX_EVENTS_BYTES = 100 * 2**20
MAX_UPLOAD_BYTES = 4 * 2**30

SECRET_KEY = secret_key(DATA_DIR)
DEBUG = False
ALLOWED_HOSTS = ["*"]  # its patterns cannot say "any IP address", so osa.accounts.hosts makes the check
ROOT_URLCONF = "osa.config.urls"
APPEND_SLASH = False
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "osa.accounts",
    "osa.catalog",
    "osa.eventlog",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "osa.api.middleware.known_hosts_only",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]


def _sqlite(file_name: str) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / file_name,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction takes the write lock as it begins, so it waits its turn rather than fail halfway.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
        },
    }


DATABASES = {"default": _sqlite("catalog.sqlite3"), "eventlog": _sqlite("eventlog.sqlite3")}
DATABASE_ROUTERS = ["osa.config.databases.Router"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_COOKIE_NAME = "osa_session"  # all the ports of a host share its cookies

STATIC_URL = "/static/"
STATICFILES_DIRS = [FRONT_END_DIR] if FRONT_END_DIR.is_dir() else []
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = "OSA_STATIC_DIR" in os.environ  # a developer rebuilds the pages while the server runs
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/assets/"  # Vite puts a hash of the content in these names
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = DATA_DIR  # on the same disk, so that keeping an upload is a rename
DATA_UPLOAD_MAX_NUMBER_FILES = 1
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_JSON_BYTES

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "osa.api.access.TokenAuthentication",
        "osa.api.access.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["osa.api.access.HasRole"],
    "DEFAULT_PARSER_CLASSES": ["osa.api.bodies.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["osa.api.bodies.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "osa.api.bodies.AnyAccept",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "osa.api.openapi.Schema",
    "EXCEPTION_HANDLER": "osa.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Open Stream Analytics",
    "DESCRIPTION": "Everything that the pages can do. Send `Authorization: Bearer TOKEN` with each call.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_SUFFIX": "",
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_NAME_OVERRIDES": {
        "Role": "osa.accounts.models.Role",
        "ItemKind": "osa.catalog.models.Kind",
        "FieldType": "osa.api.serializers.common.FIELD_TYPES",
        "SetAsideKind": "osa.api.serializers.common.SET_ASIDE_KINDS",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},  # a 4xx answer is the caller's business
}
