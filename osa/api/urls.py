"""The address of each call, under /api/."""

from django.urls import path

from osa.api.views import accounts, catalog, data, explorations, files, server

urlpatterns = [
    path("streams/<int:id>/events/", data.Events.as_view()),
    path("session/", accounts.Session.as_view()),
    path("setup/", accounts.Setup.as_view()),
    path("users/", accounts.Users.as_view()),
    path("users/<int:id>/", accounts.OneUser.as_view()),
    path("tokens/", accounts.Tokens.as_view()),
    path("tokens/<int:id>/", accounts.OneToken.as_view()),
    path("items/", catalog.Items.as_view()),
    path("items/<int:id>/", catalog.OneItem.as_view()),
    path("items/<int:id>/duplicate/", catalog.Duplicate.as_view()),
    path("items/<int:id>/favourite/", catalog.Favourite.as_view()),
    path("items/<int:id>/topology/", catalog.Topology.as_view()),
    path("items/<int:id>/rows/", data.Rows.as_view()),
    path("items/<int:id>/values/", data.Values.as_view()),
    path("items/<int:id>/set-aside/", data.SetAside.as_view()),
    path("items/<int:id>/set-aside/resend/", data.Resend.as_view()),
    path("items/<int:id>/status/", data.Status.as_view()),
    path("tags/", catalog.Tags.as_view()),
    path("declarations/", catalog.Declarations.as_view()),
    path("uploads/", files.Uploads.as_view()),
    path("samples/", files.Samples.as_view()),
    path("bundles/", files.Bundles.as_view()),
    path("explorations/rename-field/", explorations.RenameField.as_view()),
    path("explorations/<int:id>/publish/", explorations.Publish.as_view()),
    path("explorations/<int:id>/unpublish/", explorations.Unpublish.as_view()),
    path("explorations/<int:id>/discard/", explorations.Discard.as_view()),
    path("explorations/<int:id>/published/", explorations.Published.as_view()),
    path("explorations/<int:id>/results/", explorations.Results.as_view()),
    path("explorations/<int:id>/download/", explorations.Download.as_view()),
    path("diagnostics/explorations/<int:id>/", explorations.Diagnostics.as_view()),
    path("targets/<int:id>/download/", data.TargetDownload.as_view()),
    path("schema/", server.OpenApi.as_view(), name="schema"),
    path("docs/", server.Docs.as_view()),
]
