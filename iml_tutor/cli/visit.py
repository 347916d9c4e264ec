"""What `serve` starts for each visitor: the app, with its progress in memory alone."""

import sys
from pathlib import Path

from iml_tutor.cli.launch import run_app
from iml_tutor.course.catalogue import Course
from iml_tutor.course.record import LearnerRecord

if __name__ == "__main__":
    sys.exit(run_app(LearnerRecord(None), Course(*map(Path, sys.argv[1:]))))
