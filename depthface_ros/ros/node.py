"""The lifecycle node: configure loads the pipeline, and activate subscribes."""

from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.parameter import Parameter

from depthface_ros.errors import DepthfaceError
from depthface_ros.names import NODE_NAME
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.ros.outputs import Outputs
from depthface_ros.ros.parameters import declare_config
from depthface_ros.ros.session import Session


class DepthfaceNode(LifecycleNode):
    def __init__(self, **options: Any) -> None:
        super().__init__(NODE_NAME, **options)
        self._config = declare_config(self)
        self._pipeline: Pipeline | None = None
        self._outputs: Outputs | None = None
        self._session: Session | None = None
        self.add_on_set_parameters_callback(self._on_parameters)

    def start(self) -> None:
        """Activate, unless a lifecycle manager is to. Raises if the pipeline cannot load."""
        if self._config.node.autostart:
            self._pipeline = Pipeline(self._config)
            self.trigger_configure()
            self.trigger_activate()

    def stop(self) -> None:
        self.on_deactivate(None)
        if self._outputs:
            self._outputs.close()
        self._pipeline = self._outputs = None

    def on_configure(self, state: Any) -> TransitionCallbackReturn:
        try:
            self._pipeline = self._pipeline or Pipeline(self._config)
        except DepthfaceError as error:
            self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        self._outputs = Outputs(self)
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: Any) -> TransitionCallbackReturn:
        assert self._pipeline
        assert self._outputs
        self._session = Session(self, self._pipeline, self._outputs)
        chosen = self._config.pipeline
        self.get_logger().info(f'active: {chosen.detector}, {chosen.search} search, '
                               f'filters: {", ".join(chosen.filters) or "none"}')
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: Any) -> TransitionCallbackReturn:
        if self._session:
            self._session.close()
        self._session = None
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: Any) -> TransitionCallbackReturn:
        self.stop()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_error = on_cleanup

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            config = self._config.updated({each.name: each.value for each in parameters})
            if self._pipeline and config != self._config:
                self._pipeline = Pipeline(config, replacing=self._pipeline)
        # A third party's plugin may refuse its settings with any error.
        except Exception as error:
            return SetParametersResult(successful=False, reason=str(error) or repr(error))
        self._config = config
        if self._session and self._pipeline:
            self._session.use(self._pipeline)
        return SetParametersResult(successful=True)
