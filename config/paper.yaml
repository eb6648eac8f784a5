# The method of Nanni, Brahnam, Lumini and Loreggia, "Coupling RetinaFace and Depth Information to
# Filter False Positives": all five filters, on the whole frame, each frame judged alone.
/**:
  ros__parameters:
    detector: retinaface
    retinaface:
      threshold: 0.5
      # The paper's backbone is a ResNet: write r50 for it.
      backbone: mnet025
    search: full
    tracking: {use_evidence: false}
    segmenter: mean_shift
    filters: [size, flatness, segment_share, ellipse, sectors]
    size: {min_m: 0.075, max_m: 0.45}
    flatness: {min_m: 0.01, max_m: 2.0}
    segment_share: {min_share: 0.4}

    # The paper gives no values for these, nor for sectors.enlarge. They are ours.
    mean_shift: {geometry_weight: 1.0, bandwidth: 2.5, min_share: 0.03}
    ellipse: {min_fit: 0.6}
    sectors: {enlarge: 3.0, band_m: 0.5, min_ratio: 0.8}
