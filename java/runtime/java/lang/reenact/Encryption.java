package java.lang.reenact;

import com.sun.crypto.provider.SunJCE;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts one stream with AES-256-CTR before it reaches the file, under a key that only the
 * developer can unwrap.
 */
final class Encryption {
  /** Not the installed one: looking that up opens the class path, and the program may remove it. */
  private static Provider provider;

  private static SecretKeySpec key;

  private final Cipher cipher;

  /** Makes the recording's key, and returns it wrapped for an RSA public key in Base64. */
  static byte[] start(String publicKey) throws GeneralSecurityException {
    provider = new SunJCE();
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    X509EncodedKeySpec encoded = new X509EncodedKeySpec(Base64.getDecoder().decode(publicKey));
    Cipher wrapper = Cipher.getInstance("RSA/ECB/OAEPPadding", provider);
    wrapper.init(
        Cipher.ENCRYPT_MODE,
        KeyFactory.getInstance("RSA").generatePublic(encoded),
        new OAEPParameterSpec(
            "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
    key = new SecretKeySpec(secret, "AES");
    return wrapper.doFinal(secret);
  }

  /**
   * Does at replay what encrypting did before the recorded program started, so that the program
   * finds the JDK's security classes in the same state.
   */
  static void rehearse() throws GeneralSecurityException {
    RSAPublicKeySpec anyKey =
        new RSAPublicKeySpec(BigInteger.ONE.setBit(2047), RSAKeyGenParameterSpec.F4);
    byte[] encoded = KeyFactory.getInstance("RSA").generatePublic(anyKey).getEncoded();
    start(Base64.getEncoder().encodeToString(encoded));
    new Encryption(Format.NOTES_STREAM).cipher.update(encoded);
  }

  static boolean isOn() {
    return key != null;
  }

  Encryption(int stream) {
    Regions.mute();
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding", provider);
      cipher.init(
          Cipher.ENCRYPT_MODE,
          key,
          new IvParameterSpec(ByteBuffer.allocate(16).putLong(stream).array()));
    } catch (GeneralSecurityException e) {
      throw new InternalError(e);
    } finally {
      Regions.leave();
    }
  }

  /** Encrypts on the way, so that no plain byte is ever in the mapped file. */
  void copy(Object base, long from, long to, int length) {
    Regions.mute();
    try {
      byte[] encrypted = cipher.update(Memory.copy(base, from, length));
      Memory.UNSAFE.copyMemory(encrypted, Memory.BYTES, null, to, length);
    } finally {
      Regions.leave();
    }
  }
}
