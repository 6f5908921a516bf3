"""The annotation app. The package is also the public function: `tidings.annotate(collection, port=8000)`."""

from typing import TYPE_CHECKING

from tidings.loading import callable_as, on_first_use

if TYPE_CHECKING:
    from tidings.annotate.exchange import agreement as agreement
    from tidings.annotate.exchange import export_judgments as export_judgments
    from tidings.annotate.exchange import export_paper_files as export_paper_files
    from tidings.annotate.exchange import import_judgments as import_judgments
    from tidings.annotate.exchange import remove_annotator as remove_annotator
    from tidings.annotate.exchange import rename_annotator as rename_annotator
    from tidings.annotate.exchange import undo as undo
    from tidings.annotate.server import annotate as annotate
    from tidings.annotate.server import serving as serving

    class CallablePackage:
        """The type of `tidings.annotate`. It repeats the names, since no checker lets a module be called."""

        __call__ = annotate = staticmethod(annotate)
        serving = staticmethod(serving)
        import_judgments = staticmethod(import_judgments)
        export_judgments = staticmethod(export_judgments)
        export_paper_files = staticmethod(export_paper_files)
        rename_annotator = staticmethod(rename_annotator)
        remove_annotator = staticmethod(remove_annotator)
        undo = staticmethod(undo)
        agreement = staticmethod(agreement)

else:
    _HOMES = dict.fromkeys(("annotate", "serving"), "server")
    _HOMES |= dict.fromkeys(("import_judgments", "export_judgments", "export_paper_files"), "exchange")
    _HOMES |= dict.fromkeys(("rename_annotator", "remove_annotator", "undo", "agreement"), "exchange")
    __all__ = [*_HOMES]
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
    callable_as(__name__, "annotate")
