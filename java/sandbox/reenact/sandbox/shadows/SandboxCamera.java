package reenact.sandbox.shadows;

import android.hardware.Camera;
import com.google.common.base.Splitter;
import java.util.Map;
import java.util.TreeMap;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowCamera;

/** A camera whose settings end when it is released, as on a device. Robolectric's keeps them. */
@SuppressWarnings("deprecation") // So is the apps' use of Camera.
@Implements(Camera.class)
public class SandboxCamera extends ShadowCamera {
  private static volatile Map<String, String> settings = Map.of();

  public SandboxCamera() {}

  /** The parameters that the app has changed from their defaults. */
  public static Map<String, String> settings() {
    return settings;
  }

  /** The system takes the camera back from a process that ends. */
  public static void takeBack() {
    settings = Map.of();
  }

  @Implementation
  @Override
  protected Camera.Parameters getParameters() {
    Camera.Parameters parameters = Camera.getParametersCopy(super.getParameters());
    settings.forEach(parameters::set);
    return parameters;
  }

  @Implementation
  @Override
  protected void setParameters(Camera.Parameters parameters) {
    Map<String, String> changed = new TreeMap<>(valuesOf(parameters));
    changed.entrySet().removeAll(valuesOf(super.getParameters()).entrySet());
    settings = changed;
  }

  @Implementation
  @Override
  protected void release() {
    super.release();
    takeBack();
  }

  private static Map<String, String> valuesOf(Camera.Parameters parameters) {
    return Splitter.on(';').withKeyValueSeparator('=').split(parameters.flatten());
  }
}
