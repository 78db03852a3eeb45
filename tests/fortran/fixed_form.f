C     FIXED FORM, WITH COMMON BLOCKS AND ASSUMED SIZES.
      ! needed: 44000
      PROGRAM OLD
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (N=1000)
      COMMON /BLK/ X(N), Y(N)
      DIMENSION W(N,10)
      DO 10 I=1,N
        X(I)=I
        Y(I)=2
   10 CONTINUE
      W=1
      CALL AXPY(N/2,2D0,X,Y)
      CALL COLUMN(W,N,10)
      PRINT *, SUM(Y), SUM(W)
      END

      SUBROUTINE AXPY(N,A,X,Y)
      REAL*8 A,X(*),Y(*)
      ! oversized-range x: map(to: X(1:500))
      ! oversized-range y: map(tofrom: Y(1:500))
C$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO MAP(TO:X(1:2*N))
C$OMP+ MAP(TOFROM:Y(1:2*N))
      DO I=1,N
        Y(I)=Y(I)+A*X(I)
      ENDDO
      END

      SUBROUTINE COLUMN(W,LD,M)
      REAL*8 W(LD,*)
      ! oversized-range w: map(tofrom: W(:, 2:3))
*$OMP TARGET PARALLEL DO MAP(TOFROM:W(:,1:M))
      DO I=1,LD
        W(I,2:3)=W(I,2:3)+I
      ENDDO
      END
