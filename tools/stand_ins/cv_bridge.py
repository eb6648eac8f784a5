"""Stands in for cv_bridge in the pip environment. It covers only the call that the node makes."""

import array
from typing import Any

from sensor_msgs.msg import Image


class CvBridgeError(TypeError):
    pass


class CvBridge:
    def cv2_to_imgmsg(self, image: Any, encoding: str) -> Any:
        if encoding != 'bgr8' or image.shape[2:] != (3,) or image.dtype != 'uint8':
            raise CvBridgeError(f'an image of {image.shape} {image.dtype} is not {encoding}')
        height, width = image.shape[:2]
        return Image(height=height, width=width, encoding=encoding, step=3 * width,
                     data=array.array('B', image.tobytes()))
