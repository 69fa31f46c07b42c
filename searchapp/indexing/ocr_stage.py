"""In the last stage: reading scans."""

from searchapp.content import ocr
from searchapp.content.walk import Stamp
from searchapp.indexing.changes import known_file, modified_on
from searchapp.indexing.files import replace_documents
from searchapp.indexing.prepare import Location
from searchapp.indexing.reading import Job, Reading, read_files
from searchapp.indexing.run import Run
from searchapp.records import Reason
from searchapp.storage.documents import shown_path

_SCANS = """SELECT path, trail, stamp FROM files JOIN documents USING (id)
            WHERE path IN (SELECT file FROM documents WHERE reason != '' AND reason = ?)"""


def read_scans(run: Run) -> None:
    scans = [row for row in run.writer.sql.execute(_SCANS, (Reason.NEEDS_OCR,)) if row[0] not in run.scans_tried]
    if not scans or not ocr.is_installed():
        return
    jobs = [
        Job(Location(path, trail, False, modified_on(stamp)), Stamp.parse(stamp).size) for path, trail, stamp in scans
    ]
    readings = read_files(run.until_recheck(jobs), run.settings, run.workers, ocr=True)
    for job, reading in run.progress.track(readings, "Reading scans", len(jobs)):
        run.scans_tried.add(job.location.path)
        known = known_file(run.catalogue, job.location.path)
        if not isinstance(reading, Reading):
            run.failures.append(f"{shown_path(job.location.path)}: OCR failed. {reading} Exclude or split the file.")
        elif known and reading.documents and reading.digest == known.digest:  # else the next run sees its change
            replace_documents(run, known.path, known.id, reading.documents)
            run.checkpoint()
    run.publish()
    run.break_for_recheck()
