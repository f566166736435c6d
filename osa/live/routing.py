"""The addresses of the WebSockets."""

from django.urls import path

from osa.live.consumer import PreviewConsumer

websocket_urlpatterns = [path("ws/preview/", PreviewConsumer.as_asgi())]
