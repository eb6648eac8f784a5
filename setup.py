from glob import glob

from setuptools import find_packages, setup

NAME = 'depthface_ros'
SMALL_OPEN3D = "sys_platform == 'linux' and platform_machine == 'x86_64'"
FULL_OPEN3D = "sys_platform != 'linux' or platform_machine != 'x86_64'"


def plugins(kind: str, **classes: str) -> list[str]:
    return [f'{name} = {NAME}.{kind}.{name}:{cls}' for name, cls in classes.items()]


setup(
    name=NAME,
    version='0.2.0',
    description='Face detection for RGB-D cameras that uses depth to reject pictures of faces.',
    license='Apache-2.0',
    maintainer='depthface_ros maintainers',
    python_requires='>=3.10',
    packages=find_packages(include=[NAME, f'{NAME}.*']),
    package_data={NAME: ['py.typed', 'offline/evaluation/*.html', 'ros/*.xml',
                         'streams/definitions/*/msg/*.msg']},
    data_files=[
        ('share/ament_index/resource_index/packages', [f'resource/{NAME}']),
        (f'share/{NAME}', ['package.xml']),
        (f'share/{NAME}/launch', glob('launch/*.launch.py')),
        (f'share/{NAME}/config', [*glob('config/*.*'), f'{NAME}/ros/fastdds_large_images.xml']),
    ],
    install_requires=[
        'filelock>=3.4,<5',
        'jinja2>=3,<4',
        'matplotlib>=3.5,<4',
        'numpy>=1.21,<3',
        'onnxruntime>=1.16,<2',
        f'open3d-cpu>=0.20,<1; {SMALL_OPEN3D}',
        f'open3d>=0.20,<1; {FULL_OPEN3D}',
        'opencv-python-headless>=4.5,<5',
        'pillow>=9,<15',
        'pooch>=1.5,<2',
        'pyyaml>=5.4,<7',
        'rosbags>=0.11.7,<0.12',
        'scipy>=1.8,<2',
        'tqdm>=4.57,<5',
    ],
    extras_require={
        'dask': ['distributed>=2024.1'],
        'demo': ['scikit-image>=0.19,<1'],
        'hog': ['dlib>=19.22,<21'],
        'test': ['psutil', 'pytest'],
    },
    entry_points={
        'console_scripts': [
            f'depthface = {NAME}.cli.main:main',
            f'depthface_node = {NAME}.ros.main:main',
        ],
        f'{NAME}.detectors': plugins(
            'detectors', retinaface='RetinaFace', viola_jones='ViolaJones', hog='Hog', ssd='Ssd',
            mtcnn='Mtcnn', yunet='YuNet'),
        f'{NAME}.segmenters': plugins('segmenters', mean_shift='MeanShift', dbscan='Dbscan'),
        f'{NAME}.filters': plugins(
            'filters', size='Size', flatness='Flatness', segment_share='SegmentShare',
            ellipse='Ellipse', sectors='Sectors', head_size='HeadSize', surface='Surface',
            relief='Relief', clutter='Clutter'),
    },
)
