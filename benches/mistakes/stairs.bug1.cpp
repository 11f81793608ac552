#include "robot.h"
#define F(x) for(int x=-2;x<5;x++)
#define GO(z,a) {set_instruction({c,w,s,e,n},z,a);continue;}
// only right/down. 2 stack, 3 failed, 4 erasing
void program_pulibot(){
  F(c)F(w)F(s)F(e)F(n){
    if(c<0||c==1)continue;
    char b=w==2?'W':'N';
    if(c==0){
      if(s==-2&&e==-2)GO(1,b)
      GO(2,'H')
    }
    if(c==2){
      if(s==1||e==1){
        if(e==3)GO(2,'E')
        if(s==3)GO(2,'S')
        if(w==-2&&n==-2)GO(1,'T')
        GO(1,b)
      }
      if(e==0)GO(2,'E')
      if(s==0)GO(2,'S')
      GO(3,b)
    }
    if(e==3)GO(4,'E')
    if(w==4)GO(0,'W')
    GO(0,b)
  }
}
