import type { MethodRef } from '../flow/program.ts';

/** A setting of the device that lasts only as long as the app holds the camera. */
export interface Setting {
  name: string;
  className: string;
  method: string;
  /** The type of the setter's parameter, if `Camera.Parameters` has a getter for it too. */
  type?: 'String' | 'int';
}

const PARAMETERS = 'android.hardware.Camera$Parameters';
const CAMERA_X = 'androidx.camera.core.CameraControl';

const SETTINGS: Setting[] = [
  { name: 'torch', className: PARAMETERS, method: 'setFlashMode', type: 'String' },
  { name: 'torch', className: CAMERA_X, method: 'enableTorch' },
  { name: 'camera zoom', className: PARAMETERS, method: 'setZoom', type: 'int' },
  { name: 'camera zoom', className: CAMERA_X, method: 'setZoomRatio' },
  { name: 'camera mode', className: PARAMETERS, method: 'setSceneMode', type: 'String' },
  { name: 'camera mode', className: PARAMETERS, method: 'setRecordingHint' },
  { name: 'camera effect', className: PARAMETERS, method: 'setColorEffect', type: 'String' },
  { name: 'white balance', className: PARAMETERS, method: 'setWhiteBalance', type: 'String' },
];

export function settingOf({ owner, name }: MethodRef): Setting | undefined {
  return SETTINGS.find(({ className, method }) => method === name && owner.is(className));
}

/** Whether a call gives up the device, and its settings with it. */
export function releasesDevice({ owner, name }: MethodRef): boolean {
  return (name === 'release' && owner.is('android.hardware.Camera')) || name === 'unbindAll';
}
