"""The lifecycle node: configure loads the pipeline, and activate subscribes."""

from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.parameter import Parameter

from depthface_ros.errors import DepthfaceError
from depthface_ros.names import NODE_NAME
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.ros.humans import require_hri_msgs
from depthface_ros.ros.outputs import Outputs
from depthface_ros.ros.parameters import declare_parameters
from depthface_ros.ros.session import Session

SUCCESS = TransitionCallbackReturn.SUCCESS


class DepthfaceNode(LifecycleNode):
    """The executor serves only parameters and the lifecycle, so a slow load holds up no frame."""

    def __init__(self, **options: Any) -> None:
        super().__init__(NODE_NAME, **options)
        self._config, self._qos = declare_parameters(self)
        self._pipeline: Pipeline | None = None
        self._outputs: Outputs | None = None
        self._session: Session | None = None
        self.add_on_set_parameters_callback(self._on_parameters)

    def start(self) -> bool:
        """Activate, unless a lifecycle manager is to. If that fails, the log has the cause."""
        return not self._config.node.autostart or bool(
            self.trigger_configure() == SUCCESS and self.trigger_activate() == SUCCESS)

    def stop(self) -> None:
        self._deactivate()
        outputs, self._pipeline, self._outputs = self._outputs, None, None
        if outputs:
            outputs.close()

    def on_configure(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt('configure', self._configure)

    def on_activate(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt('activate', self._activate)

    def on_deactivate(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt('deactivate', self._deactivate)

    def on_cleanup(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt('clean up', self.stop)

    on_shutdown = on_error = on_cleanup

    def _attempt(self, verb: str, transition: Callable[[], None]) -> TransitionCallbackReturn:
        try:
            transition()
        # rclpy would drop the exception without a word.
        except Exception as error:
            cause = error if isinstance(error, DepthfaceError) else repr(error)
            self.get_logger().error(f'could not {verb}: {cause}')
            return TransitionCallbackReturn.FAILURE
        return SUCCESS

    def _configure(self) -> None:
        config = self._config
        self._pipeline, self._outputs = Pipeline(config), Outputs(self, self._qos, config)

    def _activate(self) -> None:
        assert self._pipeline
        assert self._outputs
        self._session = Session(self, self._pipeline, self._outputs, self._qos)
        for topic in self._qos.unused_topics():
            self.get_logger().warning(f'qos_overrides names {topic}, which this node does not use')
        chosen = self._config.pipeline
        self.get_logger().info(f'active: {chosen.detector}, {chosen.search} search, '
                               f'filters: {", ".join(chosen.filters) or "none"}')

    def _deactivate(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            config = self._config.updated({each.name: each.value for each in parameters})
            require_hri_msgs(config)
            if self._pipeline and config != self._config:
                self._pipeline = Pipeline(config, replacing=self._pipeline)
        # A third party's plugin may refuse its settings with any error.
        except Exception as error:
            return SetParametersResult(successful=False, reason=str(error) or repr(error))
        self._config = config
        if self._session and self._pipeline:
            self._session.pipeline = self._pipeline
        return SetParametersResult(successful=True)
