package reenact.sandbox;

import android.app.Activity;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import reenact.sandbox.app.Failures;
import reenact.sandbox.app.Hooks;
import reenact.sandbox.probe.FieldReader;
import reenact.sandbox.system.Phone;
import reenact.sandbox.ui.Screen;
import reenact.sandbox.ui.Windows;

/** The methods of the TypeScript {@code Device} and {@code Probe}, on the main thread. */
final class Commands {
  private static final int SPLASH_ROUNDS = 5;
  private static final int SPLASH_ROUND_MILLIS = 700;

  private final Phone phone;
  private Screen screen;

  /** The activities that showed nothing to use even after a wait in real time. */
  private final Set<String> notSplashes = new HashSet<>();

  Commands(Phone phone) {
    this.phone = phone;
  }

  Object run(JSONObject request) throws Exception {
    switch (request.getString("command")) {
      case "launch" -> phone.launch(request.optString("activity", null));
      case "reopen" -> phone.tapIcon();
      case "perform" -> perform(request.getJSONObject("event"));
      case "pause" -> phone.pauseAndResume();
      case "stop" -> phone.leaveAndReturn();
      case "rotate" -> phone.rotateAndBack();
      case "dark-mode" -> phone.darkModeAndBack();
      case "process-death" -> phone.killAndReturn();
      default -> {
        return observe(request);
      }
    }
    return readScreen();
  }

  static List<String> strings(JSONArray array) throws JSONException {
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < array.length(); i++) {
      strings.add(array.getString(i));
    }
    return strings;
  }

  private Object observe(JSONObject request) throws JSONException {
    Activity activity = phone.topActivity();
    return switch (request.getString("command")) {
      case "screenshot" ->
          activity == null
              ? null
              : Base64.getEncoder().encodeToString(Windows.screenshot(activity));
      case "methods-run" -> {
        List<String> methods = Hooks.METHODS_RUN.stream().sorted().toList();
        Hooks.METHODS_RUN.removeAll(methods);
        yield new JSONArray(methods);
      }
      case "read-fields" -> {
        List<String> fields = strings(request.getJSONArray("fields"));
        yield FieldReader.read(fields, phone.process().loader(), activity);
      }
      default -> throw new IllegalArgumentException("Unknown request " + request);
    };
  }

  private void perform(JSONObject event) throws JSONException {
    if (event.getString("kind").equals("wait")) {
      // Every interruption settles twice: when it starts, and when it ends.
      phone.settle();
    } else {
      screen.perform(event, phone::runFor);
    }
    phone.settle();
  }

  /** Gives a screen with nothing to use some more time, as a user does with a splash screen. */
  private JSONObject readScreen() throws JSONException, InterruptedException {
    for (int round = 0; !Failures.any(); round++) {
      Activity activity = phone.topActivity();
      screen = new Screen(activity);
      if (screen.isUsable() || activity == null) {
        return screen.json();
      }
      String name = activity.getClass().getName();
      if (round == 2 * SPLASH_ROUNDS) {
        notSplashes.add(name);
      }
      if (round >= SPLASH_ROUNDS) {
        if (!activity.isTaskRoot() || notSplashes.contains(name)) {
          return screen.json();
        }
        // Timers and scheduled executors do not follow the sandbox's clock.
        Thread.sleep(SPLASH_ROUND_MILLIS);
      }
      phone.settle();
    }
    return null;
  }
}
