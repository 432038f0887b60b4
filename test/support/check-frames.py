"""Reads a camera's folder with OpenCV alone, and prints how well its files agree with each other and with the lists."""

import csv
import json
import sys
from pathlib import Path

import cv2
import numpy as np

folder = Path(sys.argv[1])
frames = folder / "frames"
rig = json.loads((frames / "poses.json").read_text())
coco = json.loads((frames / "annotations.json").read_text())
matrix = np.array(rig["camera_matrix"])


def read(name):
    values = cv2.imread(str(frames / name), cv2.IMREAD_UNCHANGED)
    assert values.shape[:2] == (rig["height"], rig["width"]), name
    return values


def points_of(image):
    """The point in the world at each pixel."""
    eye = "right_camera_to_world" if image["file_name"].startswith("right") else "camera_to_world"
    to_world = np.array(rig["frames"][image["frame"]][eye])
    depth = read(image["file_name"].replace("image", "depth").replace(".png", ".tif"))
    rows, columns = np.indices(depth.shape)
    seen = np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(matrix).T * depth[..., None]
    return seen @ to_world[:3, :3].T + to_world[:3, 3]


def mask_of(annotation):
    counts = annotation["segmentation"]["counts"]
    runs = np.repeat(np.arange(len(counts)) % 2 == 1, counts)
    return runs.reshape(annotation["segmentation"]["size"], order="F")


for file in [*frames.glob("[a-z]*_0*"), *frames.glob("right/[a-z]*_0*")]:
    read(file.relative_to(frames))

reach = 16 * int(np.ceil(rig["width"] / 100))
matcher = cv2.StereoSGBM_create(0, reach, 5, P1=200, P2=800)
disparity = matcher.compute(read("image_0000.png"), read("right/image_0000.png"))[:, reach:] / 16
truth = matrix[0, 0] * rig["stereo_baseline"] / read("depth_0000.tif")[:, reach:]
errors = np.abs(disparity - truth)[np.isfinite(truth)]
found = {"matched_share": float(np.mean(errors < 1)), "median_disparity_error_px": float(np.median(errors))}

lists = {
    kind: {int(row["id"]): row for row in csv.DictReader((folder / f"{kind}.csv").read_text().splitlines())}
    for kind in ["boulders", "craters"]
}
offsets = {kind: [] for kind in lists}
for image in coco["images"]:
    points = points_of(image)
    name = image["file_name"]
    ids = {kind: read(name.replace("image", kind).replace(".png", ".tif")) for kind in lists}
    assert np.array_equal(read(name.replace("image", "classes")) == rig["classes"].index("boulder"), ids["boulders"] > 0)
    for annotation in (each for each in coco["annotations"] if each["image_id"] == image["id"]):
        kind = ["boulders", "craters"][annotation["category_id"] - 1]
        feature, mask = annotation["feature"], mask_of(annotation)
        assert np.array_equal(mask, ids[kind] == feature["id"])
        assert mask.sum() == annotation["area"]
        assert list(cv2.boundingRect(mask.astype(np.uint8))) == annotation["bbox"]
        if max(abs(feature["x"]), abs(feature["y"])) > 14:
            continue
        row = lists[kind][feature["id"]]
        centre = [float(row[axis]) for axis in (["x", "y", "ground"] if kind == "boulders" else ["x", "y"])]
        distances = np.linalg.norm(points[mask][:, : len(centre)] - centre, axis=1)
        offsets[kind].append(distances.max() / float(row["diameter"]))

found.update({kind: len(values) for kind, values in offsets.items()})
found.update(worst_boulder_diameters=max(offsets["boulders"]), worst_crater_radii=2 * max(offsets["craters"]))
print(json.dumps(found))
